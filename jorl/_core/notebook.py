"""Shows results in Jupyter. It sets no colour of text, so it suits light and dark themes."""

from collections.abc import Iterator, Sequence
from html import escape

from jorl._core.display import is_right_to_left, printable
from jorl._core.results import AnyResult, Article, Link, LocatedResult, Mention

AnyMention = Mention[Link | Article]

_MOST_CHARACTERS = 5000
_MOST_MENTIONS = 50
# Without these classes, Jupyter typesets what stands between two dollar signs.
_OPENING = '<div class="tex2jax_ignore mathjax_ignore">'
_CELL = "text-align: left; padding: 0.25em 0.6em"
_LINKED = "background: rgba(46, 160, 67, 0.3)"
_UNLINKED = "background: rgba(210, 153, 34, 0.2); border-bottom: 1px dashed"


def result_html(result: AnyResult) -> str:
    """The post with its mentions marked, then a row for each."""
    direction = "rtl" if is_right_to_left(result.text[:_MOST_CHARACTERS]) else "ltr"
    style = "white-space: pre-wrap; width: fit-content; line-height: 1.7"
    post = f'<p dir="{direction}" style="{style}">{"".join(_marked(result))}</p>'
    if result.error:
        below = _note(f"Not linked: {result.error}")
    else:
        below = _table(result.mentions) if result.mentions else _note("No mentions")
        if isinstance(result, LocatedResult):
            below += _location(result)
    return f"{_OPENING}{post}{below}</div>"


def mention_html(mention: AnyMention) -> str:
    return f"{_OPENING}{_table([mention])}</div>"


def _location(result: LocatedResult) -> str:
    if (spot := result.location) is None:
        return _note("No location")
    words = _text(result.text[spot.start : spot.end][:_MOST_CHARACTERS])
    point = f"{spot.lat:.4f}, {spot.lon:.4f}, within {spot.radius_km:g} km"
    return f"<p><b>Location:</b> {point} ({spot.method}: <bdi>{words}</bdi>)</p>"


def _marked(result: AnyResult) -> Iterator[str]:
    shown, at = result.text[:_MOST_CHARACTERS], 0
    for mention in result.mentions:
        if mention.end > len(shown):
            break
        yield _text(shown[at : mention.start]) + _mark(mention)
        at = mention.end
    yield _text(shown[at:])
    if rest := len(result.text) - len(shown):
        yield f"<i>… and {rest:,} more characters</i>"


def _mark(mention: AnyMention) -> str:
    style = f"{_LINKED if mention.link else _UNLINKED}; color: inherit; border-radius: 3px"
    return f'<mark style="{style}">{_text(mention.text)}</mark>'


def _table(mentions: Sequence[AnyMention]) -> str:
    rows = [_row("th", "Mention", "Confidence", "Link", "Kind", "Latitude, longitude", "Id")]
    for mention in mentions[:_MOST_MENTIONS]:
        rows.append(_link_row(_mark(mention), mention.confidence, mention.link, mention.type))
        rows += (_link_row("<i>or</i>", x.confidence, x.link) for x in mention.alternatives)
    rest = len(mentions) - _MOST_MENTIONS
    more = _note(f"… and {rest:,} more") if rest > 0 else ""
    return f'<table style="color: inherit">{"".join(rows)}</table>{more}'


def _link_row(
    first: str, confidence: float, link: Link | Article | None, type_: str | None = None
) -> str:
    kind = link.kind if isinstance(link, Link) else type_
    point = f"{link.lat:.4f}, {link.lon:.4f}" if link and link.lat is not None else ""
    name, id_ = (_name(link), _text(link.id)) if link else ("<i>no link</i>", "")
    return _row("td", first, f"{confidence:.2f}", name, _text(kind or ""), point, id_)


def _name(link: Link | Article) -> str:
    if isinstance(link, Link):
        areas = (link.address, link.admin2, link.admin1, link.country_name or link.country)
        names = dict.fromkeys(filter(None, (link.name, *areas)))
        return ", ".join(f"<bdi>{_text(name)}</bdi>" for name in names)
    # An added entity's address is whatever its table said.
    if link.url and link.url.startswith(("https://", "http://")):
        return f'<a href="{_text(link.url)}" target="_blank" rel="noopener">{_text(link.name)}</a>'
    return _text(link.name)


def _row(tag: str, *cells: str) -> str:
    return "<tr>" + "".join(f'<{tag} style="{_CELL}">{x}</{tag}>' for x in cells) + "</tr>"


def _note(text: str) -> str:
    return f"<p><i>{_text(text)}</i></p>"


def _text(text: str) -> str:
    lines = text.replace("\r\n", "\n").replace("\t", " ").split("\n")
    return "<br>".join(escape(printable(line)) for line in lines)
