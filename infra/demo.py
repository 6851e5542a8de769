"""Runs the API, bulk drops, adapting and retraining in moto: `python -m infra.demo`."""

import io
import json
import os
import sys
from contextlib import redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from infra.demo_data import (
    json_lines,
    labeled_headlines,
    labeled_reports,
    unlabeled_headlines,
    unlabeled_reports,
)
from infra.local_stack import LocalStack, local_stack
from infra.template import ROOT
from jorl import Linker
from jorl._cli.app import app

_REPORT = "kettle needs water"
_HEADLINE = "The county fair opens in Paris on Friday"


def jorl(*arguments: object) -> str:
    with redirect_stdout(printed := io.StringIO()):
        app(list(map(str, arguments)), standalone_mode=False)
    return printed.getvalue().strip()


def check(what: str, got: object, expected: object) -> None:
    if got != expected:
        raise SystemExit(f"FAILED  {what}: got {got!r}, expected {expected!r}")
    print(f"ok  {what}", file=sys.stderr)


def _api(stack: LocalStack, registry: str, version: str) -> None:
    _, reply = stack.call("POST", "/link", {"text": "flooding in #Houston"})
    check("the API links Houston", reply["mentions"][0]["link"]["id"], "geonames:4699066")
    check("and names the model", reply["model_version"], version)
    check("a bad request gets a 400", stack.call("POST", "/link", "{")[0], 400)
    with TemporaryDirectory() as folder:
        jorl("kb", "build", ROOT / "examples/wikipedia", "-o", Path(folder, "kb"))
        jorl("publish", registry, Path(folder, "kb"), "--kb")
    _, reply = stack.call("POST", "/entities", {"text": "Obama flew to London"})
    check(
        "the API links entities",
        [x["link"]["id"] for x in reply["mentions"]],
        ["Barack Obama", "London"],
    )


def _bulk(stack: LocalStack) -> None:
    posts, results = (ROOT / "examples/posts.jsonl").read_bytes(), stack.bucket("ResultBucket")
    stack.bucket("DropBucket").write("my posts.jsonl", posts + b"{oops\n")
    check("a drop is linked", stack.deliver(), [])
    key = results.read_json("results/my posts.jsonl/latest.json")["manifest"]
    manifest = results.read_json(key)
    linked = results.read(key.replace("manifest.json", manifest["result_parts"][0]))
    expected = Linker.load().link_many(map(json.loads, posts.splitlines()))
    check("as the library links it", linked, json_lines(x.to_dict() for x in expected))
    check("with its bad line rejected", (manifest["status"], manifest["rejected"]), ("done", 1))


def _served(stack: LocalStack, text: str) -> tuple[str, list[dict[str, Any]]]:
    """The version that answers, and its mentions."""
    stack.forget_containers()  # a warm container may take a minute to refresh
    _, reply = stack.call("POST", "/link", {"text": text})
    return reply["model_version"], reply["mentions"]


def _adapting(stack: LocalStack) -> str:
    def is_in_texas(text: str) -> bool:
        return bool(_served(stack, text)[1][0]["link"].get("admin1") == "Texas")

    check("the API does not put Paris in Texas", is_in_texas(_HEADLINE), False)
    training = stack.bucket("TrainingBucket")
    training.write("unlabeled/headlines.jsonl", json_lines(unlabeled_headlines()))
    training.write("held-back/headlines.jsonl", json_lines(labeled_headlines()))
    report = stack.retrain()
    check(
        f"a local paper's unlabeled posts alone promote a model that gains {report.get('gain')} F1",
        (report["outcome"], report.get("best")),
        ("promoted", "adapted"),
    )
    check("the report names their region", "Texas" in str(report["learned"]["adapted"]), True)
    check("now Paris is in Texas", is_in_texas(_HEADLINE), True)
    check("and Paris, France is not", is_in_texas("She flew to Paris, France"), False)
    return str(report["candidate_version"])


def _retraining(stack: LocalStack, registry: str, earlier_version: str) -> None:
    def served() -> tuple[str, list[str]]:
        version, mentions = _served(stack, _REPORT)
        return version, [x["text"] for x in mentions]

    training, reports = stack.bucket("TrainingBucket"), labeled_reports()
    training.write("labeled/reports.jsonl", json_lines(reports))
    training.write("held-back/reports.jsonl", json_lines(reports[::7]))
    training.write("unlabeled/reports.jsonl", json_lines(unlabeled_reports()))
    report = stack.retrain()
    check(
        f"with labels too, retraining promotes a model that gains {report.get('gain')} F1",
        report["outcome"],
        "promoted",
    )
    check("the API serves it", served(), (report["candidate_version"], ["kettle"]))
    check("a run with nothing new is skipped", stack.retrain()["outcome"], "skipped")
    check(
        "rolling back returns to the one before",
        jorl("publish", registry, "--roll-back"),
        earlier_version,
    )
    check("the API serves that again", served(), (earlier_version, []))


def main() -> None:
    os.environ.update(POWERTOOLS_LOG_LEVEL="ERROR", POWERTOOLS_METRICS_DISABLED="true")
    with local_stack(Shards=2, Epochs=3) as stack:
        registry = stack.bucket("ModelBucket").address()
        version = jorl("publish", registry, "default")
        _api(stack, registry, version)
        _bulk(stack)
        _retraining(stack, registry, _adapting(stack))


if __name__ == "__main__":
    main()
