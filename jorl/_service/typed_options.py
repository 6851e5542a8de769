"""Options that come as text: in a drop's metadata, or in the query of a request for a report."""

from collections.abc import Mapping
from typing import Any

from jorl._core.errors import PostError
from jorl._core.radius import parse_radius

_SWITCHES = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


def link_options(typed: Mapping[str, str]) -> dict[str, Any]:
    """Arguments for `bound_batch`. Semicolons part areas."""
    return {
        "near": typed.get("near"),
        "within": typed["within"].split(";") if "within" in typed else None,
        "language": typed.get("language"),
        "max_radius": parse_radius(typed.get("max-radius")),
    }


def is_on(typed: Mapping[str, str], name: str) -> bool:
    if (switch := _SWITCHES.get(typed.get(name, "false").strip().lower())) is None:
        raise PostError(f"{name} must be true or false, not {typed[name][:40]!r}")
    return switch
