"""Makes posts of a frame's rows, by the rules for a table in a file."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

from jorl._core.errors import PostError
from jorl._core.post import POSITION_FIELDS, Post, post_from_fields
from jorl._core.tables.columns import listed_names, usual_columns
from jorl._core.tables.headers import column_key

# The fields that can change an answer.
_HINTS = ("lang", "near", "context", "display_names", *POSITION_FIELDS)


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


def posts_of(
    cells: Mapping[str, list[Any]], ignored: Counter[str]
) -> tuple[list[Any], dict[int, str]]:
    """A post for each row, and why some rows have none. `cells` has None for what is missing.

    A row with no post gives an empty text, which has no mentions.
    """
    texts = ["" if text is None else text for text in cells["text"]]
    if len(cells) == 1 and set(map(type, texts)) == {str}:
        return texts, {}
    refused = {}
    hints = {field: column for field, column in cells.items() if field != "text"}
    for at, (text, *row) in enumerate(zip(texts, *hints.values(), strict=True)):
        given = {x: _plain(cell) for x, cell in zip(hints, row, strict=True) if cell is not None}
        try:
            texts[at] = _post(text, given, ignored)
        except PostError as error:
            texts[at], refused[at] = "", str(error)
    return texts, refused


def _post(text: Any, hints: dict[str, Any], ignored: Counter[str]) -> str | Post:
    if not isinstance(text, str):
        raise PostError(f"a post's text must be a string, not {type(text).__name__}")
    if not (text and hints):
        return text
    if "display_names" in hints:
        hints["display_names"] = _mapping(hints["display_names"])
    post = post_from_fields(hints | {"text": text})
    ignored.update(post.ignored)
    return post if post.near or post.context or post.display_names or post.language else text


def _plain(cell: Any) -> Any:
    """pandas holds a list that came from Arrow or Parquet as an array."""
    return cell.tolist() if hasattr(cell, "tolist") else cell


def _mapping(cell: Any) -> Any:
    """Arrow gives a map as pairs, and a struct with a null for each key of other rows."""
    if isinstance(cell, list) and all(isinstance(x, tuple) and len(x) == 2 for x in cell):
        return dict(cell)
    return {x: name for x, name in cell.items() if name} if isinstance(cell, dict) else cell
