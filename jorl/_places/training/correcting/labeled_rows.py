"""Finds the row that a label's link means, where the model offers none that it accepts."""

import numpy as np

from jorl._core.labels import LinkLabel
from jorl._gazetteer.columns import Columns
from jorl._gazetteer.gazetteer import Gazetteer
from jorl._gazetteer.layout import ROW
from jorl._gazetteer.nearby import km_from
from jorl._languages.words import name_words


def named_row(gazetteer: Gazetteer, name: str, link: LinkLabel) -> int | None:
    """The likeliest of the name's rows that the label accepts."""
    rows = (row for row, _ in gazetteer.places.rows_named(name))
    return next((row for row in rows if link.accepts(gazetteer.link(row))), None)


def other_row(gazetteer: Gazetteer, name: str, link: LinkLabel) -> int | None:
    """A row that the label accepts, though it lacks the name.

    For a point, that is a row named by one of the name's words, or else the nearest.
    """
    columns = Columns(gazetteer)
    if link.country:
        return columns.countries.get(link.country)
    if link.point is None:
        return next((x for x in map(columns.row_with_id, sorted(link.ids)) if x is not None), None)
    rows = np.frombuffer(gazetteer.rows, ROW)
    km = km_from(link.point, rows)
    parts = (named_row(gazetteer, word, link) for word in name_words(name))
    row = min((x for x in parts if x is not None), key=km.__getitem__, default=int(km.argmin()))
    return row if link.accepts(gazetteer.link(row)) else None
