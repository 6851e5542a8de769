"""Puts mentions on a spaCy document, and reads them back for the extension attributes."""

from dataclasses import replace
from typing import Any

from spacy.tokens import Doc, Span, SpanGroup
from spacy.util import filter_spans

from jorl._core.results import Alternative, Link, LocatedResult, Location, Mention, Result

_LOCATION = "jorl_location"
# OntoNotes's labels, as in spaCy's English models. Any other kind of row is a facility.
_LABELS = {
    **dict.fromkeys(("country", "state", "county", "city"), "GPE"),
    **dict.fromkeys(("continent", "region", "neighbourhood", "island", "water", "terrain"), "LOC"),
}


def set_spans(doc: Doc, key: str, result: Result) -> None:
    """Give each mention a span of the tokens that it touches.

    The mentions go in the group's attributes as plain data, which a `DocBin` keeps.
    """
    spans, mentions = [], {}
    for mention in result.mentions:
        link, id_ = mention.link, f"{key}:{mention.start}-{mention.end}"
        label = _LABELS.get(link.kind, "FAC") if link else "LOC"
        span = doc.char_span(
            mention.start, mention.end, label, link.id if link else "NIL", alignment_mode="expand"
        )
        assert span is not None  # a mention is never blank
        span.id_ = id_
        spans.append(span)
        mentions[id_] = mention.to_dict()
    attrs: dict[str, Any] = {"mentions": mentions}
    if isinstance(result, LocatedResult) and (spot := result.location):
        attrs[_LOCATION] = spot.to_dict() | {"link": spot.link and spot.link.to_dict()}
    doc.spans[key] = SpanGroup(doc, name=key, attrs=attrs, spans=spans)


def set_ents(doc: Doc, key: str) -> None:
    """Add the spans to `doc.ents`, in place of the entities that they overlap."""
    places = filter_spans(doc.spans[key])
    taken = {token.i for span in places for token in span}
    overlapped = [x for x in doc.ents if not taken.isdisjoint(range(x.start, x.end))]
    # Other tokens are left as they are, so that a recogniser that runs later may still tag them.
    doc.set_ents([], missing=overlapped, default="unmodified")
    doc.set_ents(places, default="unmodified")


def mention_of(span: Span) -> Mention | None:
    """The mention behind a span, or None if jorl did not make it."""
    group = span.doc.spans.get(span.id_.rpartition(":")[0])
    fields = None if group is None else group.attrs.get("mentions", {}).get(span.id_)
    if fields is None:
        return None
    others = (
        Alternative(_link(x["link"]), x["confidence"]) for x in fields.get("alternatives", ())
    )
    link = _link(fields["link"]) if fields["link"] else None
    return Mention(**fields | {"link": link, "alternatives": tuple(others)})


def location_of(doc: Doc) -> Location | None:
    """The spot that the document is about, if a component with `locate` found one."""
    for group in doc.spans.values():
        if fields := group.attrs.get(_LOCATION):
            return Location(**fields | {"link": fields["link"] and _link(fields["link"])})
    return None


def _link(fields: dict[str, Any]) -> Link:
    return replace(Link(**fields), categories=tuple(fields.get("categories", ())))
