"""From a pandas frame to posts by county: `python examples/counties.py`."""

import pandas

import jorl

posts = pandas.read_csv("examples/export.csv")
mentions = jorl.Linker.load().link_frame(posts, within="US")
print(mentions.groupby(["admin1", "admin2"])["id"].nunique().nlargest(3))
