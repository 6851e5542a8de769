"""The circles in which a collection names far more places than is usual."""

from collections.abc import Iterator, Sequence
from math import log
from typing import Any

import numpy as np
from numpy.typing import NDArray

from jorl._gazetteer.gazetteer import UNITS_A_DEGREE, Gazetteer
from jorl._gazetteer.stacking import rows_of
from jorl._kernel.core import Kind
from jorl._places.adaptation.adaptation import Region, Sense
from jorl._places.adaptation.mixture import Mixture
from jorl._places.adaptation.senses import full_name
from jorl._places.adaptation.sites import Sites

_RADIUS_KM = 150
_EARTH_RADIUS_KM = 6371
_MOST_REGIONS = 8
_MOST_SITES = 1000
_LEAST_NAMES = 3
_LEAST_SHARE = 0.05
_LEAST_LIFT = 4
_BONUS_WEIGHT = 10.0  # for each unit of log lift


def learn_regions(
    gazetteer: Gazetteer, sites: Sites, mixture: Mixture, senses: Sequence[Sense]
) -> Iterator[Region]:
    """The heaviest circle, then the heaviest of what is left, and so on."""
    rows = rows_of(gazetteer)[sites.row]
    weights = mixture.probability * mixture.weight[sites.name]
    fits = (rows["kind"] > Kind.STATE) & (mixture.probability > 0.5) & (mixture.lift > _LEAST_LIFT)
    placed = {x.key for x in senses if x.lead}
    is_placed = np.array([x.is_settled or x.key in placed for x in sites.names])
    at = np.flatnonzero(fits & is_placed[sites.name])[:_MOST_SITES]
    points = _unit_vectors(rows[at])
    is_near = points @ points.T > np.cos(_RADIUS_KM / _EARTH_RADIUS_KM)
    left = weights[at]
    for _ in range(_MOST_REGIONS if len(at) else 0):
        members = is_near[(is_near @ left).argmax()] & (left > 0)
        if not members.any():
            return
        # People know a region by its most named place, which is seldom in its very middle.
        centre = np.where(members, left + sites.priority[at] / 1000, 0).argmax()
        members = is_near[centre] & (left > 0)
        share = float(left[members].sum() / mixture.weight.sum())
        if len(set(sites.row[at[members]])) < _LEAST_NAMES or share < _LEAST_SHARE:
            return
        link, lift = (
            gazetteer.link(int(sites.row[at[centre]])),
            np.median(mixture.lift[at[members]]),
        )
        bonus = round(_BONUS_WEIGHT * log(lift), 1)
        yield Region(full_name(link), link.lat, link.lon, _RADIUS_KM, bonus, round(share, 3))
        left = left * ~members


def _unit_vectors(rows: NDArray[Any]) -> NDArray[Any]:
    lat, lon = (np.radians(rows[x] / UNITS_A_DEGREE) for x in ("lat", "lon"))
    return np.stack([np.cos(lat) * np.cos(lon), np.cos(lat) * np.sin(lon), np.sin(lat)], 1)
