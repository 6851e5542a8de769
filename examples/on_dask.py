"""Links CSV files in Dask: `python examples/on_dask.py examples/export.csv OUT [MODEL]`."""

import sys
from typing import Any

import dask
import dask.dataframe as dd
from distributed import Client

from jorl import Linker


def link_in_dask(posts: dd.DataFrame, linker: Linker, **options: Any) -> dd.DataFrame:
    """The options are `link_frame`'s, such as `locate=True`."""
    shared = dask.delayed(linker)  # sent once to a worker, not with each task
    empty = linker.link_frame(posts.head(0), **options)
    return posts.map_partitions(
        lambda part, linker: linker.link_frame(part, **options), shared, meta=empty
    )


def main(source: str, output: str, model: str | None = None) -> None:
    # Two workers on this machine, and nothing open to the network.
    with Client(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None):
        posts = dd.read_csv(source, dtype=str, blocksize=None)  # a post may span lines
        link_in_dask(posts, Linker.load(model)).to_parquet(output, write_index=False)


if __name__ == "__main__":
    main(*sys.argv[1:])
