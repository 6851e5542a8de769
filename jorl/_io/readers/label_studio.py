"""Label Studio's JSON and JSON-MIN exports, reduced to a text and its spans."""

from collections import Counter
from typing import Any

from jorl._core.errors import PostError

_BOOKKEEPING = ("annotator", "created_at", "updated_at")


def is_task(fields: dict[str, Any]) -> bool:
    is_whole = isinstance(fields.get("data"), dict) and "text" not in fields
    return is_whole or "annotation_id" in fields


def task_fields(task: dict[str, Any], left_out: Counter[str]) -> dict[str, Any] | None:
    """The task's "text" and "spans"; None if nobody has labeled it."""
    if "annotation_id" in task:
        # JSON-MIN names the list after the project's own tag, and omits an empty one.
        data = {name: value for name, value in task.items() if name not in _BOOKKEEPING}
        spans = [x for value in task.values() for x in _objects(value) if "start" in x]
        if not spans and task["annotation_id"] in (None, ""):
            return None
    else:
        given = _objects(task.get("annotations") or task.get("completions"))
        done = [x for x in given if not (x.get("was_cancelled") or x.get("skipped"))]
        if not done:
            return None
        left_out["further annotations of a task"] += len(done) - 1
        chosen = next((x for x in done if x.get("ground_truth")), done[-1])
        values = _objects([result.get("value") for result in _objects(chosen.get("result"))])
        data, spans = task["data"], [x for x in values if "start" in x]
    # A comment or a choice about a region repeats its offsets, with no labels.
    labeled = {(str(x["start"]), str(x.get("end"))) for x in spans if x.get("labels")}
    spans = [
        {"labels": []} | x
        for x in spans
        if x.get("labels") or (str(x["start"]), str(x.get("end"))) not in labeled
    ]
    return {"text": _text(data, spans), "spans": spans}


def _objects(value: Any) -> list[dict[str, Any]]:
    return [x for x in value if isinstance(x, dict)] if isinstance(value, list) else []


def _text(data: dict[str, Any], spans: list[dict[str, Any]]) -> str:
    """A project names its text as it likes."""
    texts = {name.lower(): value for name, value in data.items() if isinstance(value, str)}
    if "text" in texts:
        return texts["text"]
    quoted = [x["text"] for x in spans[:1] if isinstance(x.get("text"), str)]
    fitting = {text for text in texts.values() if all(x in text for x in quoted)}
    if len(fitting) != 1:
        raise PostError('it is not clear which field of the task is its text; name that one "text"')
    return fitting.pop()
