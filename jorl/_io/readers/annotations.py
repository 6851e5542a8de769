"""Exports of doccano, Prodigy and Label Studio, as texts with spans."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import Any

from jorl._core.errors import PostError
from jorl._core.labels import check_length, offset
from jorl._io.readers import label_studio
from jorl._io.readers.offsets import Readings, Span, Unit

_SPAN_LISTS = ("spans", "entities", "ents", "annotations", "label", "labels")
_TYPE_KEYS = ("label", "labels", "type", "entity_type", "entity_group", "entity", "tag", "category")
_NO_TYPE_KEYS = (
    "start",
    "end",
    "start_offset",
    "end_offset",
    "text",
    "id",
    "kb_id",
    "answer",
    "source",
)
# Prodigy's interfaces: those that mark all of a text's spans, and those that ask about one.
_MANUAL_VIEWS = (None, "ner_manual", "spans_manual", "relations")
_BINARY_VIEWS = ("ner", "spans")


@dataclass(frozen=True, slots=True)
class Annotated:
    text: str
    readings: Readings
    is_partial: bool  # only its spans were judged, and the rest of the text may name places

    def fields(self, votes: Counter[Unit]) -> dict[str, Any]:
        """As our own format has them, given the file's evidence of what its offsets count."""
        spans = self.readings.spans(votes)
        mentions = [
            {"start": x.start, "end": x.end, "type": x.type, "ignore": x.is_unknown}
            | ({"link": x.link} if x.has_link else {})
            for x in spans
        ]
        if self.is_partial:
            edges = [0, *sorted(at for x in spans for at in (x.start, x.end)), len(self.text)]
            gaps = zip(edges[::2], edges[1::2], strict=True)
            mentions += [{"start": a, "end": b, "ignore": True} for a, b in gaps if a < b]
        return {"text": self.text, "mentions": mentions, "linked": any(x.has_link for x in spans)}


def is_export(fields: dict[str, Any]) -> bool:
    """An export may carry a post's own "mentions", of accounts, beside its spans."""
    mentions = fields.get("mentions")
    has_ours = isinstance(mentions, list) and any(
        isinstance(x, dict) and "end" in x for x in mentions
    )
    return "mentions" not in fields or (not has_ours and bool(_filled_lists(fields)))


def from_export(fields: dict[str, Any], left_out: Counter[str]) -> Annotated | None:
    """None for a task that holds no judgement of spans, which is counted in `left_out`."""
    if label_studio.is_task(fields) and not _is_doccano(fields):
        task = label_studio.task_fields(fields, left_out)
        if task is None:
            left_out["tasks that were skipped or not yet labeled"] += 1
            return None
        fields = task
    if fields.get("answer") in ("reject", "ignore"):
        # A rejected span may still be a place, of another type or with other edges.
        left_out["tasks that were not accepted"] += 1
        return None
    text = fields.get("text", fields.get("data"))  # "data" in older doccano exports
    view = _view(fields)
    is_linking = view == "choice" and bool(fields.get("spans"))
    if not is_linking and view not in _MANUAL_VIEWS + _BINARY_VIEWS:
        left_out["tasks that were not about spans"] += 1
        return None
    listed = _listed_spans(fields)
    if listed is None or not isinstance(text, str):
        raise PostError(
            'a labeled post needs a "text" and a "mentions" list, empty if it names no place; '
            'or doccano\'s "label", Prodigy\'s "spans" or Label Studio\'s "annotations"'
        )
    check_length(text)
    spans = [span for given in listed for span in _spans(given)]
    if is_linking and len(spans) == 1:
        spans = [_chosen_link(spans[0], fields.get("accept"))]
    readings = Readings(text, spans, Unit.UTF_16 if _is_doccano(fields) else Unit.CODE_POINTS)
    return Annotated(text, readings, is_linking or (view in _BINARY_VIEWS and bool(spans)))


def _is_doccano(fields: dict[str, Any]) -> bool:
    firsts = (spans[0] for spans in _filled_lists(fields).values())
    return any(isinstance(x, list) or "start_offset" in x for x in firsts)


def _view(fields: dict[str, Any]) -> object:
    """The interface in which Prodigy showed a task. Its manual ones need tokens."""
    match fields:
        case {"_view_id": "review"}:
            return fields.get("view_id")
        case {"_view_id": "blocks"}:
            return "ner_manual" if "tokens" in fields or "spans" in fields else "blocks"
        case {"_view_id": str(view)}:
            return view
        case {"options": _, "accept": _}:
            return "choice"
        case {"answer": _, "spans": [{"score": _} | {"pattern": _}]} if "tokens" not in fields:
            return "ner"
    return None


def _filled_lists(fields: dict[str, Any]) -> dict[str, list[Any]]:
    return {
        name: spans
        for name in _SPAN_LISTS
        if isinstance(spans := fields.get(name), list)
        and spans
        and isinstance(spans[0], list | dict)
    }


def _listed_spans(fields: dict[str, Any]) -> list[Any] | None:
    filled = _filled_lists(fields)
    if len(filled) > 1 and len(set(map(_offsets, filled.values()))) > 1:
        raise PostError(f"{' and '.join(map(repr, filled))} hold different spans; keep one of them")
    for spans in (*filled.values(), *map(fields.get, _SPAN_LISTS)):
        if isinstance(spans, list):
            return spans
    return [] if "answer" in fields else None  # Prodigy omits the key where nothing was marked


def _offsets(listed: list[Any]) -> frozenset[tuple[int, int]]:
    return frozenset((span.start, span.end) for given in listed for span in _spans(given))


def _spans(given: Any) -> list[Span]:
    """One for each of its labels."""
    match given:
        case [start, end, type_]:
            given = {"label": type_}
        case {"start_offset": start, "end_offset": end} | {"start": start, "end": end}:
            pass
        case _:
            raise PostError(f"{str(given)[:40]} is not a span with a start, an end and a label")
    quoted, kb_id = given.get("text"), given.get("kb_id")
    has_link = kb_id not in (None, "")
    span = Span(
        offset(start),
        offset(end),
        quoted=quoted if isinstance(quoted, str) else None,
        link=_link([kb_id]) if has_link else None,
        has_link=has_link,
        is_unknown=given.get("answer") in ("reject", "ignore"),
    )
    return [replace(span, type=type_) for type_ in _types(given)]


def _types(span: dict[str, Any]) -> list[str | None]:
    key = next((x for x in _TYPE_KEYS if span.get(x) is not None), None)
    if key is None:
        if any(isinstance(x, str) for name, x in span.items() if name not in _NO_TYPE_KEYS):
            raise PostError(f'{str(span)[:60]} has no "label"; put its type under that name')
        return [None]
    types = span[key] if isinstance(span[key], list) else [span[key]]
    return [str(type_) for type_ in types] or ["(none)"]


def _chosen_link(span: Span, chosen: Any) -> Span:
    span = replace(span, type=None)  # a model's guess, which the annotator did not judge
    if isinstance(chosen, list) and chosen and "NIL_ambiguous" not in chosen:
        return replace(span, link=_link(chosen), has_link=True)
    return span


def _link(ids: list[Any]) -> dict[str, Any] | None:
    rows = [id_ for id_ in ids if str(id_) != "NIL" and not str(id_).startswith("NIL_")]
    return {"ids": rows} if rows else None
