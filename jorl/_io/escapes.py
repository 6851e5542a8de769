"""Resolves the HTML escapes that platforms leave in posts, for showing them to people."""

import re
from collections.abc import Iterator
from html import unescape

# Only with its semicolon, unlike "?a=1&copy=2". Posts are often escaped twice: "&amp;amp;".
_ESCAPE = re.compile(r"&(?:amp;)*(#?\w{1,10};)")


def unescaped(text: str) -> str:
    return _ESCAPE.sub(_plain, text) if "&" in text else text


def escapes_in(text: str) -> Iterator[tuple[int, int, str]]:
    """The start and end of each, and what it stands for."""
    for escape in _ESCAPE.finditer(text):
        if (plain := _plain(escape)) != escape[0]:
            yield escape.start(), escape.end(), plain


def _plain(escape: re.Match[str]) -> str:
    plain = unescape(f"&{escape[1]}")
    return plain if len(plain) == 1 else escape[0].replace("&amp;", "&")
