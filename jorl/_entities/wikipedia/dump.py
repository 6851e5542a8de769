"""Streams a MediaWiki XML dump, a page at a time."""

import bz2
import re
from collections import Counter
from collections.abc import Callable, Iterator
from io import BufferedReader
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError, XMLPullParser

import mwparserfromhell
from mwparserfromhell.parser import ParserError

from jorl._core.errors import JorlError
from jorl._core.opening import PEEK_BYTES, reading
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
    normal_title,
)
from jorl._entities.wikipedia.geotags import geotag

_ABSTRACT_CHARACTERS = 1000
_MAX_PAGE_CHARACTERS = 2**21  # MediaWiki's own limit
_DISAMBIGUATION = re.compile(
    r"\{\{\s*([\w -]{0,40}disambig(uation)?( cleanup)?|dab|disamb|geodis|hndis|numberdis|mathdab"
    r"|set index( article)?|sia|surname|given name|ship ?index)\s*[|}]|__DISAMBIG__",
    re.IGNORECASE,
)
_REDIRECT = re.compile(r"\s*#REDIRECT\s*:?\s*\[\[([^\]|]+)", re.IGNORECASE)
# Other namespaces, projects and languages. In a title such as "Alien: Covenant" a space follows.
_NOT_AN_ARTICLE = re.compile(r":|[\w-]+( talk)?:\S|(file|image|category|media)\s*:", re.IGNORECASE)
_QUOTES = re.compile(r"'{2,}")


def read_dump(path: Path, open_: Callable[[Path], BufferedReader]) -> Iterator[Fact]:
    last_title = None
    with reading(path), open_(path) as stream:
        read = bz2.BZ2File(stream).read1 if stream.peek().startswith(b"BZh") else stream.read
        try:
            for element in _top_elements(read, path):
                if url := element.findtext("{*}base"):
                    yield Site(url.rpartition("/")[0] + "/")
                elif element.tag.endswith("page"):
                    last_title = element.findtext("{*}title")
                    yield from _page_facts(element, normal_title(last_title or ""))
        except (ParseError, EOFError) as error:
            where = f"after the page {last_title!r}" if last_title else "before its first page"
            raise JorlError(f"{path} is cut off or is no XML dump, {where} ({error}).") from None


def _top_elements(read: Callable[[int], bytes], path: Path) -> Iterator[Element]:
    """Yield the root's children, freeing each after use. A page keeps only its last revision."""
    parser: XMLPullParser[Element] = XMLPullParser(("start", "end"))
    open_elements: list[Element] = []
    held_bytes = 0
    while data := read(PEEK_BYTES):
        if (held_bytes := held_bytes + len(data)) > MAX_RECORD_LENGTH:
            raise JorlError(f"{path} has a page of over {MAX_RECORD_LENGTH:,} bytes.")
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


def _page_facts(page: Element, title: str) -> Iterator[Fact]:
    text, redirect = page.findtext("{*}revision/{*}text"), page.find("{*}redirect")
    target = redirect.get("title") if redirect is not None else None
    if page.findtext("{*}ns", "0").strip() != "0":
        yield Skipped("outside the articles")
    elif target := target or ((match := _REDIRECT.match(text or "")) and match[1]):
        yield Redirect(title, normal_title(target))
    elif not title or text is None or len(text) > _MAX_PAGE_CHARACTERS:
        yield Skipped("would not parse", title or "(no title)")
    else:
        try:
            yield from _article_facts(title, text)
        except (ParserError, RecursionError):
            yield Skipped("would not parse", title)


def _article_facts(title: str, text: str) -> list[Fact]:
    code = mwparserfromhell.parse(text, skip_style_tags=True)
    anchors: Counter[tuple[str, str]] = Counter()
    for link in code.ifilter_wikilinks():
        written = link.title.strip_code().strip()
        if (target := normal_title(written)) and not _NOT_AN_ARTICLE.match(written):
            anchors[_QUOTES.sub("", link.text.strip_code() if link.text else written), target] += 1
    abstract = _lead(code)
    can_be_linked = is_answer(title, abstract) and not _DISAMBIGUATION.search(text)
    facts: list[Fact] = [Page(title, abstract, can_be_linked, *geotag(text) or (None, None))]
    facts += (Anchor(name, target, uses) for (name, target), uses in anchors.items())
    targets = dict.fromkeys(target for _, target in anchors)
    return facts + [PageLink(title, target) for target in targets]


def _lead(code: mwparserfromhell.wikicode.Wikicode) -> str:
    """The running text before the first heading."""
    nodes = mwparserfromhell.nodes
    pieces = []
    for node in code.nodes:
        if isinstance(node, nodes.Heading):
            break
        if isinstance(node, nodes.Text | nodes.HTMLEntity) or (
            isinstance(node, nodes.Wikilink) and not _NOT_AN_ARTICLE.match(str(node.title))
        ):
            pieces.append(node)
    text = mwparserfromhell.parse(pieces).strip_code()
    return " ".join(_QUOTES.sub("", text).split())[:_ABSTRACT_CHARACTERS]
