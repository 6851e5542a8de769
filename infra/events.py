"""Builds the events that AWS sends, so that a handler can be called directly."""

import json
from collections.abc import Callable
from typing import Any

from jorl._core.s3.bucket import Bucket
from jorl._service.drops import Drop


def api_event(method: str, path: str, body: object = None) -> dict[str, Any]:
    """The event that API Gateway's HTTP API sends for a request."""
    return {
        "version": "2.0",
        "routeKey": f"{method} {path}",
        "rawPath": path,
        "headers": {"content-type": "application/json"},
        "requestContext": {"http": {"method": method, "path": path}, "stage": "$default"},
        "isBase64Encoded": False,
    } | ({} if body is None else {"body": body if isinstance(body, str) else json.dumps(body)})


def drop_event(drops: Bucket, key: str) -> dict[str, Any]:
    """The SQS event for the upload of a key's newest version."""
    message = Drop(key, str(drops.newest_version(key))).to_event()
    return {"Records": [{"messageId": "1", "body": json.dumps(message)}]}


def one_epoch(invoke: Callable[[str, Any], Any], run: str = "run") -> Any:
    """Make the state machine's calls for a run that trains for one epoch, in order."""
    state = invoke("PlanFunction", {"run": run, "input": {}})
    task = {"run": run, "epoch": 1}
    for phase in ("labeled", "unlabeled")[: 1 + state["has_unlabeled"]]:
        for shard in state["shards"][phase]:
            invoke("StepFunction", task | {"step": "shard", "phase": phase, "shard": shard})
        invoke("StepFunction", task | {"step": "mix", "phase": phase})
    invoke("StepFunction", task | {"step": "evaluate"})
    if state["has_surveys"]:
        invoke("PlanFunction", task | {"step": "finish"})
    for survey in state["shards"]["surveys"]:
        invoke("StepFunction", survey | {"run": run, "step": "survey"})
    return invoke("PromoteFunction", task | {"bases": state["bases"]})
