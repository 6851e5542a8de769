"""Where a collection's places lie, and so which row each of its names means.

A name is drawn from the whole gazetteer by popularity, or from the patch of another name, at one
of several scales s. With q for each name's distribution over its rows:

    lift[r] = λ[0] + Σ over s of  λ[s] · (the other names' share in r's patch) / (its usual share)
    q[r] ∝ frequency[r] · lift[r]

EM fits q and λ. A name never supports itself, so where places are spread as usual λ[0] takes all.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from jorl._gazetteer.gazetteer import Gazetteer
from jorl._gazetteer.stacking import rows_of
from jorl._places.adaptation.sites import NO_PATCH, Sites, frequencies, patches

_ROUNDS = 12
_PRIOR_NAMES = 3.0  # imagined ones from anywhere, so that a handful of real ones proves nothing
_FREQUENCY_OF_NO_ROW = 3.0  # the place that the gazetteer lacks is about a village's
_TRUST_IN_POPULARITY = 0.8
_TRUST_IN_THE_MODEL = 3.0  # a row that it always chose is likelier by this many times, and one
_LEAST_USUAL_SHARE = 3e-5  # so that two names in an empty patch prove nothing


@dataclass(frozen=True)
class Mixture:
    lift: NDArray[Any]  # for each site
    probability: NDArray[Any]  # for each site; what a name's sites leave is for no row
    weight: NDArray[Any]  # of each name


class _Cut:
    """One way to cut the map into patches."""

    def __init__(self, patch_of_row: NDArray[Any], usual: NDArray[Any], sites: Sites) -> None:
        shares = np.bincount(patch_of_row, usual)
        shares[NO_PATCH] = np.inf
        patch = patch_of_row[sites.row]
        self._usual_share = shares[patch] + _LEAST_USUAL_SHARE
        _, self._patch = np.unique(patch, return_inverse=True)
        _, key = np.unique(np.array([x.key for x in sites.names], np.uint64), return_inverse=True)
        _, self._own = np.unique(key[sites.name] * len(patch) + self._patch, return_inverse=True)
        _, self._row = np.unique(sites.row, return_inverse=True)
        _, self._both = np.unique(self._own * len(patch) + self._row, return_inverse=True)

    def density(self, weights: NDArray[Any]) -> NDArray[Any]:
        """For each site, the other names' weight in its patch, over the patch's usual share.

        Other names for its own row do not count: "Dublin City" cannot choose among Dublins.
        """
        groups = self._patch, self._own, self._row, self._both
        everyone, own, row, both = (np.bincount(x, weights)[x] for x in groups)
        return np.asarray(np.maximum(0, everyone - own - row + both) / self._usual_share)


def fit_mixture(gazetteer: Gazetteer, sites: Sites) -> Mixture:
    usual = frequencies(np.arange(256))[rows_of(gazetteer)["prominence"]]
    usual /= usual.sum()
    scales = [[_Cut(x, usual, sites) for x in cuts] for cuts in patches(gazetteer)]
    name, count = sites.name, len(sites.names)
    weight = np.sqrt([len(x.posts) for x in sites.names])
    others = (weight.sum() - weight + _PRIOR_NAMES)[name]
    no_row = np.array([0 if x.is_settled else _FREQUENCY_OF_NO_ROW for x in sites.names])
    prior = frequencies(sites.priority * _TRUST_IN_POPULARITY) * (
        1 + _TRUST_IN_THE_MODEL * sites.chosen
    )
    lift, shares = np.ones(len(name)), np.array([0.6, 0.1, 0.1, 0.1, 0.1])

    def posterior() -> NDArray[Any]:
        odds = prior * lift
        return np.asarray(odds / (np.bincount(name, odds, count) + no_row)[name])

    for _ in range(_ROUNDS):
        weights = posterior() * weight[name]
        densities = [np.mean([x.density(weights) for x in cuts], 0) / others for cuts in scales]
        parts = shares[:, None] * np.array([np.ones(len(name)), *densities])
        lift = parts.sum(0)
        drawn = (parts / lift * posterior()).sum(1)
        drawn[0] += _PRIOR_NAMES
        shares = drawn / drawn.sum()
    return Mixture(lift, posterior(), weight)
