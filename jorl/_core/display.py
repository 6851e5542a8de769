import re

# Control codes, the marks that reverse text, and halves of surrogate pairs.
_UNPRINTABLE = re.compile("[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_LETTER = re.compile(r"[^\W\d_]")
_MARKUP = re.compile(r"^RT\b|@[\w.@-]+|https?://\S+")
_LTR_ISOLATE, _RTL_ISOLATE, _POP = "\u2066", "\u2067", "\u2069"


def printable(text: str) -> str:
    """Escape the characters that could break a line or control a terminal."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def is_right_to_left(post: str) -> bool:
    """By its first letter, past the Latin that opens posts in any language: "RT @name:"."""
    first = _LETTER.search(_MARKUP.sub("", post))
    return first is not None and _RIGHT_TO_LEFT.match(first[0]) is not None


def isolated(line: str, written: str | None = None) -> str:
    """Keep right-to-left letters from reordering what is around them. Other text is unchanged.

    `written` gives the direction, if the line has colour codes.
    """
    if line.isascii() or not _RIGHT_TO_LEFT.search(line):
        return line
    return f"{_RTL_ISOLATE if is_right_to_left(written or line) else _LTR_ISOLATE}{line}{_POP}"
