"""Starts each function on the built layer: `python -m infra.check_layer PYTHON LAYER`."""

import csv
import io
import json
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import typer
from backports import zstd
from openpyxl import Workbook

from infra.demo import check, jorl
from infra.demo_data import json_lines, labeled_reports, unlabeled_headlines
from infra.events import api_event, drop_event, one_epoch
from infra.lambda_runtime import container, loopback_aws
from infra.template import ROOT
from jorl import EntityLinker, Linker
from jorl._core.s3.bucket import Bucket

_TEXT = "Obama is in Athens, Ohio"
_AT_SEA = {"text": "quake off the coast of Oregon", "locate": True}


def _drops() -> dict[str, bytes]:
    """Between them, they need each library that the readers load only on demand."""
    table = f'text,time\n"{_TEXT} – today",5 Jan 2024 10:00 PM\n'
    book = Workbook()
    for row in csv.reader(table.splitlines()):
        book.active.append(row)
    book.save(workbook := io.BytesIO())
    return {
        "posts.txt": _TEXT.encode(),
        "posts.csv.zst": zstd.compress(table.encode("cp1252")),
        "posts.xlsx": workbook.getvalue(),
    }


def main(python: Path, layer: Path) -> None:
    with loopback_aws() as template, TemporaryDirectory() as folder, ExitStack() as running:
        containers = {
            id_: running.enter_context(container(python, layer, function))
            for id_, function in template.of_type("Lambda::Function").items()
        }

        def invoke(id_: str, event: object) -> Any:
            return containers[id_].invoke(event)

        registry, base = f"s3://{template.name('ModelBucket')}", Path(folder, "kb")
        jorl("publish", registry, "default")
        jorl("kb", "build", ROOT / "examples/wikipedia", "-o", base)
        jorl("publish", registry, base, "--kb")
        for path, linker in (("/link", Linker.load()), ("/entities", EntityLinker.load(base))):
            reply = json.loads(
                invoke("ApiFunction", api_event("POST", path, {"text": _TEXT}))["body"]
            )
            check(
                f"{path} answers as the library does",
                reply["mentions"],
                linker.link(_TEXT).to_dict()["mentions"],
            )

        located = invoke("ApiFunction", api_event("POST", "/link", _AT_SEA))
        spot = json.loads(located["body"])["location"]
        check("the data files of locating are there", spot["method"], "offset")

        drops, results = (Bucket(template.name(x)) for x in ("DropBucket", "ResultBucket"))
        for key, content in _drops().items():
            drops.write(key, content)
            invoke("BulkFunction", drop_event(drops, key))
            latest = results.read_json(f"results/{key}/latest.json")
            manifest = results.read_json(latest["manifest"])
            check(f"{key} is linked", (manifest["posts"], manifest["mentions"]), (1, 2))

        training = Bucket(template.name("TrainingBucket"))
        training.write("labeled/a.jsonl", json_lines(labeled_reports()))
        training.write("unlabeled/a.jsonl", json_lines(unlabeled_headlines()))
        check(
            "an epoch of retraining runs, and adaptation", one_epoch(invoke)["outcome"], "promoted"
        )


if __name__ == "__main__":
    typer.run(main)
