"""Whether a name shares posts with the places that would move it.

One file may hold two events, in Paris and in Texas. The Texan towns lie around a Paris of their
own, and only the posts can show that this name is not one of them.
"""

from collections import defaultdict

import numpy as np

from jorl._core.results import Link
from jorl._gazetteer.gazetteer import Gazetteer
from jorl._kernel.core import haversine_km
from jorl._places.adaptation.mixture import Mixture
from jorl._places.adaptation.sites import Name, Sites

_NEAR_KM = 150
_FEWEST_TIES_THAT_HOLD = 2
_FEWEST_EXPECTED_TIES = 3  # of which none would come about one time in twenty
_LEAST_SHARE_OF_EXPECTED_TIES = 0.1


class Ties:
    def __init__(self, gazetteer: Gazetteer, sites: Sites, mixture: Mixture) -> None:
        self._link = gazetteer.link
        # For each post, the likely row of each of its names.
        self._rows: dict[int, dict[int, int]] = defaultdict(dict)
        for site in np.flatnonzero(mixture.probability > 0.5):
            name = sites.names[sites.name[site]]
            for post in name.posts:
                self._rows[post][name.key] = int(sites.row[site])
        self._mentions = sum(map(len, self._rows.values()))
        self._accompanied = sum(len(x) for x in self._rows.values() if len(x) > 1)

    def allow(self, name: Name, former: Link, new: Link) -> bool:
        """Not if its posts tie it to the former sense, or to the new one far less than is usual."""
        leanings = [self._leaning(name, post, former, new) for post in name.posts]
        to_former, to_new = (sum(sign * x > 0 for x in leanings) for sign in (-1, 1))
        if to_former >= max(_FEWEST_TIES_THAT_HOLD, to_new / 2):
            return False
        others = max(1, self._mentions - len(name.posts))
        expected = len(name.posts) * min(1, self._accompanied / others)
        return expected < _FEWEST_EXPECTED_TIES or to_new > _LEAST_SHARE_OF_EXPECTED_TIES * expected

    def _leaning(self, name: Name, post: int, former: Link, new: Link) -> int:
        others = [self._link(row) for key, row in self._rows[post].items() if key != name.key]
        return sum(_closeness(new, other) - _closeness(former, other) for other in others)


def _closeness(link: Link, other: Link) -> int:
    in_country = link.country is not None and link.country == other.country
    in_state = in_country and link.admin1 is not None and link.admin1 == other.admin1
    is_near = haversine_km(link.lat, link.lon, other.lat, other.lon) < _NEAR_KM
    return in_country + in_state + is_near
