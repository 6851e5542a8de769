"""Streams a MediaWiki XML dump, a page at a time."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import pairwise
from xml.etree.ElementTree import Element, ParseError, XMLPullParser

import mwparserfromhell
from mwparserfromhell.nodes import Heading, HTMLEntity, Text, Wikilink
from mwparserfromhell.parser import ParserError
from mwparserfromhell.wikicode import Wikicode

from jorl._core.errors import JorlError
from jorl._core.members import Member
from jorl._core.opening import PEEK_BYTES
from jorl._core.tables.lines import MAX_RECORD_LENGTH
from jorl._entities.wikipedia.facts import (
    Anchor,
    Fact,
    Page,
    PageLink,
    Redirect,
    Site,
    Skipped,
    is_answer,
)
from jorl._entities.wikipedia.geotags import geotag
from jorl._entities.wikipedia.titles import Namespaces, decoded, normal_title

_ABSTRACT_CHARACTERS = 1000
_MAX_PAGE_CHARACTERS = 2**21  # MediaWiki's own limit
_DISAMBIGUATION = re.compile(
    r"\{\{\s*([\w -]{0,40}disambig(uation)?( cleanup)?|dab|disamb|geodis|hndis|numberdis|mathdab"
    r"|set index( article)?|sia|surname|given name|ship ?index)\s*[|}]|__DISAMBIG__",
    re.IGNORECASE,
)
_REDIRECT = re.compile(r"\s*#REDIRECT\s*:?\s*\[\[([^\]|]+)", re.IGNORECASE)
_TRAIL = re.compile("[a-z]*")  # "[[Paris]]ian" is shown as one link
_QUOTES = re.compile(r"'{2,}")


def read_dump(member: Member) -> Iterator[Fact]:
    last_title, namespaces = None, Namespaces()
    try:
        for element in _top_elements(member.raw.read1, member.name):
            if element.tag.endswith("siteinfo"):
                url = element.findtext("{*}base", "")
                listed = element.iterfind("{*}namespaces/{*}namespace")
                namespaces = Namespaces(((x.get("key", ""), x.text or "") for x in listed), url)
                yield Site(url.rpartition("/")[0] + "/")
            elif element.tag.endswith("page"):
                last_title = element.findtext("{*}title")
                yield from _page_facts(element, normal_title(last_title or ""), namespaces)
    except (ParseError, EOFError) as error:
        where = f"after the page {last_title!r}" if last_title else "before its first page"
        raise JorlError(f"{member.name} is cut off or is no XML dump, {where} ({error}).") from None


def _top_elements(read: Callable[[int], bytes], source: str) -> Iterator[Element]:
    """Yield the root's children, freeing each after use. A page keeps only its last revision."""
    parser: XMLPullParser[Element] = XMLPullParser(("start", "end"))
    open_elements: list[Element] = []
    held_bytes = 0
    while data := read(PEEK_BYTES):
        if (held_bytes := held_bytes + len(data)) > MAX_RECORD_LENGTH:
            raise JorlError(f"{source} has a page of over {MAX_RECORD_LENGTH:,} bytes.")
        parser.feed(data)
        for event in parser.read_events():
            match event:
                case "start", Element() as element:
                    open_elements.append(element)
                case "end", Element() as element:
                    open_elements.pop()
                    if len(open_elements) == 1:
                        yield element
                        open_elements[0].remove(element)
                        held_bytes = 0
                    elif len(open_elements) == 2 and element.tag.endswith("revision"):
                        for older in open_elements[1].findall(element.tag):
                            if older is element:
                                break
                            open_elements[1].remove(older)
                        held_bytes = 0
    parser.close()


def _page_facts(page: Element, title: str, namespaces: Namespaces) -> Iterator[Fact]:
    text, redirect = page.findtext("{*}revision/{*}text"), page.find("{*}redirect")
    target = redirect.get("title") if redirect is not None else None
    if page.findtext("{*}ns", "0").strip() != "0":
        yield Skipped("outside the articles")
    elif target := target or ((match := _REDIRECT.match(text or "")) and match[1]):
        name = namespaces.article(target)
        yield (
            Redirect(title, normal_title(name)) if name else Skipped("leading out of the articles")
        )
    elif not title or text is None or len(text) > _MAX_PAGE_CHARACTERS:
        yield Skipped("would not parse", title or "(no title)")
    else:
        try:
            yield from _article_facts(title, text, namespaces)
        except (ParserError, RecursionError):
            yield Skipped("would not parse", title)


def _article_facts(title: str, text: str, namespaces: Namespaces) -> list[Fact]:
    code = mwparserfromhell.parse(text, skip_style_tags=True)
    anchors: Counter[tuple[str, str]] = Counter()
    for link, trail in _links(code):
        # What a template in a target expands to is unknown.
        if "{{" not in link.title and (name := namespaces.article(link.title.strip_code())):
            label = _QUOTES.sub("", link.text.strip_code()) if link.text else name
            anchors[label + trail, normal_title(name)] += 1
    abstract = _lead(code, namespaces)
    can_be_linked = is_answer(title, abstract) and not _DISAMBIGUATION.search(text)
    facts: list[Fact] = [Page(title, abstract, can_be_linked, *geotag(text) or (None, None))]
    facts += (Anchor(name, target, uses) for (name, target), uses in anchors.items())
    targets = dict.fromkeys(target for _, target in anchors)
    return facts + [PageLink(title, target) for target in targets]


def _links(code: Wikicode) -> Iterator[tuple[Wikilink, str]]:
    """Each link, however deep, with the letters that follow it."""
    for node, after in pairwise([*code.nodes, Text("")]):
        if isinstance(node, Wikilink):
            trail = _TRAIL.match(after.value) if isinstance(after, Text) else None
            yield node, trail[0] if trail else ""
        for child in node.__children__():
            yield from _links(child)


def _lead(code: Wikicode, namespaces: Namespaces) -> str:
    """The running text before the first heading."""
    pieces = []
    for node in code.nodes:
        if isinstance(node, Heading):
            break
        if isinstance(node, Text):
            pieces.append(node.value)
        elif isinstance(node, HTMLEntity):
            pieces.append(node.normalize())
        elif isinstance(node, Wikilink) and namespaces.is_shown(str(node.title), bool(node.text)):
            shown = node.text.strip_code() if node.text else decoded(node.title.strip_code())
            pieces.append(shown.removeprefix(":"))
    return " ".join(_QUOTES.sub("", "".join(pieces)).split())[:_ABSTRACT_CHARACTERS]
