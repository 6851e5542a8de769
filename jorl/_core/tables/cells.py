"""Lists and ids, as programs write them into a cell."""

import json
import re

_LIST = re.compile(
    r"""\[(.*)\]|\{(.*)\}|c?\((\s*["'].*)\)|(?:character\(0\)|(?:set|list)?\(\))()""", re.DOTALL
)
_ITEM = re.compile(
    r"""\s*(?:(?P<quote>["'])(?P<quoted>(?:\\.|(?!(?P=quote))[^\\])*+)(?P=quote)(?=[\s,]|$)"""
    r"|(?P<bare>[^,\s][^,]*))",
    re.DOTALL,
)
_ESCAPE = re.compile(r"(?:\\u[0-9a-fA-F]{4})+|\\x[0-9a-fA-F]{2}|\\.", re.DOTALL)
_WHOLE_FLOAT = re.compile(r"(-?(?:0|[1-9][0-9]*))\.0+")


def plain_id(cell: str) -> str:
    """A data frame writes 7 as 7.0 in a column that has a gap."""
    return whole[1] if (whole := _WHOLE_FLOAT.fullmatch(cell)) else cell


def list_items(cell: str) -> list[str] | None:
    """The items of ["A", "B"], ['A' 'B'], [A, B], {A,B} or c("A", "B"); None if it is no list.

    Those are how JSON and Python, numpy, Spark, PostgreSQL and R write one.
    """
    found = _LIST.fullmatch(cell)
    if found is None or re.match(r"""\[[^"'\]]*\].*\[""", cell):  # "[Old] Mill [disused]"
        return None
    items = _ITEM.finditer(found[found.lastindex or 0].strip())
    return [(x["bare"] or _ESCAPE.sub(_unescaped, x["quoted"])).strip() for x in items]


def _unescaped(escape: re.Match[str]) -> str:
    if len(escape[0]) == 2:
        return " " if escape[0][1] in "nrt" else escape[0][1]
    text: str = json.loads('"' + escape[0].replace("\\x", "\\u00") + '"')
    return text.encode(errors="replace").decode()  # it may be half a surrogate pair
