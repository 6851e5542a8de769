"""Reads a maximum radius that was typed: on a command line, in a query or in metadata."""

import re

from jorl._core.errors import PostError

_KM_IN = {"": 1.0, "km": 1.0, "m": 0.001, "mi": 1.609344}
_DISTANCE = r"(?ai)(\d*[.,]?\d+(?:e[+-]?\d+)?|\d+\.) ?(km|mi|m|)"
_THOUSANDS = r"[1-9]\d{0,2},\d{3}"
_LONGEST = 40


def parse_radius(typed: str | None) -> float | None:
    """In km, from "5", "0,5", "5km", "500 m" or "3mi"."""
    if typed is None:
        return None
    shown = typed.strip()[:_LONGEST]
    match = re.fullmatch(_DISTANCE, shown) if shown == typed.strip() else None
    if match and re.fullmatch(_THOUSANDS, match[1]):
        whole, decimal = (match[1].replace(",", mark) for mark in ("", "."))
        raise PostError(f"the maximum radius {shown!r} is unclear; write {whole} or {decimal}")
    km = float(match[1].replace(",", ".")) * _KM_IN[match[2].lower()] if match else 0
    if not km > 0:
        raise PostError(
            f"the maximum radius must be a distance over 0, such as 25 or 500m, not {shown!r}"
        )
    return km
