"""Formats a result as readable text."""

from collections.abc import Iterator

from jorl._core.display import isolated, printable
from jorl._core.results import AnyResult, Article, Link, LocatedResult, Mention, Result, Target

_LINKED, _UNLINKED, _PLAIN = "\x1b[1;32m", "\x1b[1;33m", "\x1b[0m"


def parts(result: Result[Target]) -> Iterator[tuple[str, Mention[Target] | None]]:
    """The post's text in pieces, each with its mention if it is one."""
    at = 0
    for mention in result.mentions:
        yield result.text[at : mention.start], None
        yield mention.text, mention
        at = mention.end
    yield result.text[at:], None


def highlighted(result: AnyResult, colour: bool) -> str:
    """The post with its mentions in colour or in brackets, then a line for each."""
    post = "".join(_marked(x, colour) if x else printable(text) for text, x in parts(result))
    lines = [isolated(post, result.text)]
    for mention in result.mentions:
        name = isolated(_marked(mention, colour), mention.text)
        lines.append(f"  {name}  {mention.confidence:.2f}  {describe(mention.link)}")
        lines += (f"    or  {x.confidence:.2f}  {describe(x.link)}" for x in mention.alternatives)
    if isinstance(result, LocatedResult):
        lines.append(f"  => {_location(result)}")
    return "\n".join(lines) + "\n"


def _location(result: LocatedResult) -> str:
    if (spot := result.location) is None:
        return "no location"
    point = f"{spot.lat:.4f}, {spot.lon:.4f}  within {spot.radius_km:g} km"
    return f"{shown(result.text[spot.start : spot.end])}  {spot.method}  {point}"


def describe(link: Link | Article | None) -> str:
    if link is None:
        return "no link"
    if isinstance(link, Article):
        point = link.lat is not None and f"{link.lat:.4f}, {link.lon:.4f}"
        facts = (link.name, point, link.url, link.label and link.id)
        return "  ".join(shown(x) for x in facts if x)
    areas = {"county": link.admin2, "state": link.admin1}
    holders = (name for kind, name in areas.items() if (kind, name) != (link.kind, link.name))
    details = ", ".join(map(shown, filter(None, (link.kind, link.address, *holders, link.country))))
    return f"{shown(link.name)} ({details})  {link.lat:.4f}, {link.lon:.4f}  {shown(link.id)}"


def shown(name: str) -> str:
    """A name as it can stand among other text on a terminal."""
    return isolated(printable(name))


def _marked(mention: Mention[Link | Article], colour: bool) -> str:
    text = printable(mention.text)
    return f"{_LINKED if mention.link else _UNLINKED}{text}{_PLAIN}" if colour else f"[{text}]"
