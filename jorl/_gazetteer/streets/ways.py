"""The lines that a source draws, before those of one street are joined."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any

import numpy as np
from numpy.typing import NDArray

from jorl._core.post import Point

# OpenStreetMap's keys that a way is read by. Its exports have them as properties.
OTHER_LINE_TAGS = ("railway", "route", "aerialway", "power", "man_made", "barrier", "natural")
WAY_TAGS = ("highway", "waterway", "junction", "ref", "bridge", "tunnel", "layer", *OTHER_LINE_TAGS)

_ROADS = ("motorway", "trunk", "primary", "secondary", "tertiary", "unclassified", "residential")
_RIVERS = ("river", "stream", "canal")
_ROUTE_NUMBER = re.compile(r"(?:[^\W\d_]{1,10}[ -]?){0,2}\d{1,4}[A-Za-z]?")


class Role(Enum):
    STREET = auto()
    ROUNDABOUT = auto()
    RAMP = auto()
    RIVER = auto()


@dataclass(slots=True, eq=False)
class Way:
    points: NDArray[np.float64]  # a latitude and a longitude in each row
    nodes: NDArray[np.int64]  # ways that share one meet there
    role: Role = Role.STREET
    refs: tuple[str, ...] = ()  # the numbered roads that it is part of
    is_motorway: bool = False
    # Ways of one level meet wherever they cross. None if they meet only at shared nodes.
    level: int | None = None


@dataclass(slots=True, eq=False)
class Street:
    """The joined ways of one name or number, or a river's."""

    ways: list[Way]
    is_route: bool = False
    strokes: list[list[Point]] = field(default_factory=list)
    # With a latitude, a longitude and a radius in km. Only one of the two streets lists it.
    crossings: list[tuple["Street", tuple[float, float, float]]] = field(default_factory=list)


def role_of(tags: Mapping[str, Any]) -> Role:
    if tags.get("waterway") in _RIVERS:
        return Role.RIVER
    if tags.get("junction") in ("roundabout", "circular"):
        return Role.ROUNDABOUT
    return Role.RAMP if str(tags.get("highway")).endswith("_link") else Role.STREET


def refs_of(tags: Mapping[str, Any]) -> tuple[str, ...]:
    """A path's `ref` is no road's number, and a ramp's is often that of its exit."""
    if tags.get("highway") not in _ROADS or not (ref := tags.get("ref")):
        return ()
    refs = (x.strip() for x in str(ref).split(";"))
    return tuple(dict.fromkeys(filter(_ROUTE_NUMBER.fullmatch, refs)))


def matters_unnamed(tags: Mapping[str, Any]) -> bool:
    """Whether a way with no name is a numbered road, or leads from one street to another."""
    return role_of(tags) in (Role.ROUNDABOUT, Role.RAMP) or bool(refs_of(tags))


def way_of(
    points: Sequence[Point],
    tags: Mapping[str, Any],
    nodes: Sequence[int] = (),
    is_noded: bool = True,
) -> Way:
    """With no `nodes`, equal points are one node. `is_noded` says that all meetings have one."""
    array = np.array(points, float).reshape(-1, 2)
    array[array[:, 1] > 180, 1] -= 360
    if len(nodes) == len(points):
        ids = np.array(nodes, np.int64)
    else:
        units = np.rint(array * 1e7).astype(np.int64)
        ids = (units[:, 0] << 32) + units[:, 1]
    is_motorway = tags.get("highway") in ("motorway", "trunk")
    way = Way(array, ids, role_of(tags), refs_of(tags), is_motorway)
    if not (is_noded or tags.get("highway") == "motorway_link"):
        way.level = _level(tags)
    return way


def _level(tags: Mapping[str, Any]) -> int:
    def has(key: str) -> bool:
        return str(tags.get(key) or "no").lower() not in ("no", "n", "false", "f", "0")

    layer = str(tags.get("layer"))
    return int(layer) if re.fullmatch(r"-?[1-9]", layer) else has("bridge") - has("tunnel")
