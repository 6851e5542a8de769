"""Crossings in tweets from elsewhere: `python -m benchmarks.locating.false_crossings DATA`.

No tweet is about the made-up grid city or Liechtenstein, so each crossing is false, though some are
real ones in a city that the tweet does not name. `--keep` leaves the gazetteers in a folder.
"""

import gzip
import json
from pathlib import Path
from tempfile import TemporaryDirectory

import typer

from benchmarks.locating.maps import built_linker, grid_city, write_map
from jorl._gazetteer.gazetteer import Gazetteer
from jorl._places.locating.streets.reader import StreetReader


def main(data: Path, pbf: Path | None = None, keep: Path | None = None, show: bool = False) -> None:
    texts = []
    for name in ("crisislex", "wnut17"):
        with gzip.open(data / f"unlabeled/{name}.jsonl.gz", "rt", encoding="utf-8") as lines:
            texts += [json.loads(line)["text"] for line in lines]
    with TemporaryDirectory() as temporary:
        folder = keep or Path(temporary)
        maps = {
            "grid": write_map(grid_city(), folder / "grid.geojson"),
            "liechtenstein": pbf or data.parent / "samples/liechtenstein.osm.pbf",
        }
        for name, source in maps.items():
            linker = built_linker([source], built := folder / f"{name}.gazetteer")
            read = len(StreetReader(Gazetteer.load(built)).select(texts))
            found = [
                (result.text[location.start : location.end], result.text)
                for result in linker.link_many(texts, locate=True)
                if (location := result.location) and location.method in ("junction", "between")
            ]
            print(f"{name}: of {len(texts):,} tweets, {read:,} are read and {len(found)} get one")
            for phrase, text in found if show else ():
                print(f"  {phrase!r} in {text!r}")


if __name__ == "__main__":
    typer.run(main)
