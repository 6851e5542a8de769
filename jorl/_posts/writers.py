"""A result as a line of JSON, or as text for people."""

import json

from jorl._results import Link, Mention, Result
from jorl._text.display import printable

_LINKED, _UNLINKED, _PLAIN = "\x1b[1;32m", "\x1b[1;33m", "\x1b[0m"

_encode = json.JSONEncoder(check_circular=False).encode


def json_line(result: Result) -> str:
    return _encode(result.to_dict()) + "\n"


def highlighted(result: Result, colour: bool) -> str:
    """The post with its mentions in colour or in brackets, then a line for each."""
    pieces: list[str] = []
    at = 0
    for mention in result.mentions:
        pieces += (printable(result.text[at : mention.start]), _marked(mention, colour))
        at = mention.end
    lines = ["".join(pieces) + printable(result.text[at:])]
    for mention in result.mentions:
        lines.append(
            f"  {_marked(mention, colour)}  {mention.confidence:.2f}  {describe(mention.link)}"
        )
        lines += (f"    or  {x.confidence:.2f}  {describe(x.link)}" for x in mention.alternatives)
    return "\n".join(lines) + "\n"


def describe(link: Link | None) -> str:
    if link is None:
        return "no row in the gazetteer"
    details = ", ".join(filter(None, (link.kind, link.address, link.country)))
    return printable(f"{link.name} ({details})  {link.lat:.4f}, {link.lon:.4f}  {link.id}")


def _marked(mention: Mention, colour: bool) -> str:
    text = printable(mention.text)
    return f"{_LINKED if mention.link else _UNLINKED}{text}{_PLAIN}" if colour else f"[{text}]"
