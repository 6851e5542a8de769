"""Makes posts of a frame's rows, by the rules for a table in a file."""

from collections.abc import Iterable, Mapping
from itertools import repeat
from typing import Any

from jorl._core.errors import PostError
from jorl._core.post import Post, checked_context, checked_names, checked_point
from jorl._core.tables.columns import listed_names, point_of_cells, usual_columns
from jorl._core.tables.headers import column_key

# The fields that can change an answer, in the order that `_post` takes them.
_HINTS = ("lang", "lat", "lon", "near", "context", "display_names")


def read_columns(names: Iterable[Any], text: Any) -> dict[str, int]:
    """The position of the text's column, and of each hint's that the frame has."""
    names = list(names)
    header = tuple(map(str, names))
    alike = [name for name in names if column_key(str(name)) == column_key(str(text))]
    if text not in names and len(alike) != 1:
        raise PostError(
            f"the frame has no column {text!r} among {listed_names(header)}; name one with text="
        )
    usual = usual_columns(header)
    hints = {field: header.index(usual[field]) for field in _HINTS if field in usual}
    return {"text": names.index(text if text in names else alike[0]), **hints}


def posts_of(cells: Mapping[str, list[Any]]) -> tuple[list[Any], dict[int, str]]:
    """A post for each row, and why some rows have none. `cells` has None for what is missing.

    A row with no post gives an empty text, which has no mentions.
    """
    texts = ["" if text is None else text for text in cells["text"]]
    if len(cells) == 1 and set(map(type, texts)) == {str}:
        return texts, {}
    refused = {}
    rows = zip(texts, *(cells.get(field, repeat(None)) for field in _HINTS), strict=False)
    for at, row in enumerate(rows):
        try:
            texts[at] = _post(*row)
        except PostError as error:
            texts[at], refused[at] = "", str(error)
    return texts, refused


def _post(
    text: Any, language: Any, lat: Any, lon: Any, near: Any, context: Any, names: Any
) -> str | Post:
    if not isinstance(text, str):
        raise PostError(f"a post's text must be a string, not {type(text).__name__}")
    if not text:
        return text
    if near is not None:
        near = checked_point(_plain(near) or None)
    if near is None and (lat is not None or lon is not None):
        near = point_of_cells(lat, lon)
    context = () if context is None else checked_context(_plain(context))
    names = None if names is None else checked_names(_mapping(_plain(names)))
    language = language if isinstance(language, str) and language else None
    if near or context or names or language:
        return Post(text, None, near, context, None, None, names, language)
    return text


def _plain(cell: Any) -> Any:
    """pandas holds a list that came from Arrow or Parquet as an array."""
    return cell.tolist() if hasattr(cell, "tolist") else cell


def _mapping(cell: Any) -> Any:
    """Arrow gives a map as pairs, and a struct with a null for each key of other rows."""
    if isinstance(cell, list) and all(isinstance(x, tuple) and len(x) == 2 for x in cell):
        return dict(cell)
    return {x: name for x, name in cell.items() if name} if isinstance(cell, dict) else cell
