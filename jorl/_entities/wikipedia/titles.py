"""MediaWiki's rules for titles and for the targets of links."""

import html
import re
import unicodedata
from collections.abc import Iterable
from urllib.parse import unquote, urlsplit

_REFERENCE = re.compile(r"&#?\w{1,32};")
_DIRECTION_MARKS = re.compile("[\u200e\u200f\u202a-\u202e]")
_ILLEGAL = re.compile(r"[<>\[\]{}|\ufffd]")
# Every wiki knows the English names too, and their short forms.
_EMBEDDING = {"file", "image", "category"}
_EMBEDDING_KEYS = ("6", "14")
_NAMESPACES = {
    *("media", "special", "talk", "wp", "wt"),
    *(
        name + talk
        for name in (*_EMBEDDING, "user", "project", "wikipedia", "mediawiki", "template", "help")
        for talk in ("", " talk")
    ),
}
_LANGUAGE = re.compile(r"([a-z]{2,3}(-[a-z]+)*|simple):\S")
_PREFIXED = re.compile(r"[A-Za-z][A-Za-z-]*( talk)?:\S")


def decoded(written: str) -> str:
    """No title holds a percent escape or a character reference, so each stands for a character."""
    text = unquote(written) if "%" in written else written
    if "&" in text:
        text = _REFERENCE.sub(lambda reference: html.unescape(reference[0]), text)
    return text if text.isascii() else unicodedata.normalize("NFC", _DIRECTION_MARKS.sub("", text))


def normal_title(written: str) -> str:
    title = " ".join(decoded(written).partition("#")[0].replace("_", " ").split())
    first = title[:1].title()
    return first + title[1:] if len(first) == 1 else title


def may_be_elsewhere(title: str) -> bool:
    """Whether it may be on another wiki. A dump does not list their prefixes, so only a page of
    that title tells "Re:Zero" from "Fr:Paris".
    """
    return _PREFIXED.match(title) is not None


class Namespaces:
    """A wiki's prefixes: those of every wiki, and those that its dump lists by key."""

    def __init__(self, listed: Iterable[tuple[str, str]] = (), url: str = "") -> None:
        names = {name.lower(): key for key, name in listed if name}
        self._all = _NAMESPACES | names.keys()
        self._embedding = _EMBEDDING | {x for x, key in names.items() if key in _EMBEDDING_KEYS}
        language, _, site = urlsplit(url).netloc.partition(".")
        own = [language, *["w"] * (language == "en")] if site == "wikipedia.org" else []
        self._to_this_wiki = re.compile(rf"\s*:?(?:(?:{'|'.join(own) or '(?!)'}):)*", re.IGNORECASE)

    def article(self, target: str) -> str | None:
        """The name of the article that a link's target means, in its own letter case."""
        name = self._to_this_wiki.sub("", decoded(target), count=1).partition("#")[0]
        is_article = not (_prefix(name) in self._all or _ILLEGAL.search(name) or name[:1] == ":")
        return " ".join(name.replace("_", " ").split()) or None if is_article else None

    def is_shown(self, target: str, has_label: bool) -> bool:
        """Whether a link is running text, as a picture, a category or a translation is not."""
        return _prefix(target) not in self._embedding and (has_label or not _LANGUAGE.match(target))


def _prefix(target: str) -> str | None:
    prefix, colon, _ = target.partition(":")
    return " ".join(prefix.replace("_", " ").lower().split()) if colon else None
