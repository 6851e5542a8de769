"""Each name's usual sense in a collection, from the fitted mixture."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from jorl._core.results import Link
from jorl._gazetteer.stacking import rows_of
from jorl._places.adaptation.adaptation import NO_KIND, Sense
from jorl._places.adaptation.mixture import Mixture
from jorl._places.adaptation.sites import Sites
from jorl._places.adaptation.survey import Survey, spelling_keys
from jorl._places.model import Model

_LEAST_PROBABILITY = 0.6
_MOST_PROBABILITY = 0.9  # the mixture is surer than it has reason to be
_LEAST_LIFT = 4.0
_LEAST_LEAD = 1.0
_NILLIFT = 0.3


def learn_senses(model: Model, survey: Survey, sites: Sites, mixture: Mixture) -> Iterator[Sense]:
    kinds = rows_of(model.gazetteer)["kind"]
    bounds = np.searchsorted(sites.name, np.arange(len(sites.names) + 1))
    for name, first, stop in zip(sites.names, bounds, bounds[1:], strict=False):
        if name.is_settled or first == stop:
            continue
        # No row is the last choice.
        rows = [*sites.row[first:stop].tolist(), None]
        probability, chosen = (
            _with_rest(x[first:stop]) for x in (mixture.probability, sites.chosen)
        )
        lift = np.append(mixture.lift[first:stop], 1)
        best, former = int(probability.argmax()), int(chosen.argmax())
        lead = 0.0
        if _is_clear(probability, lift, best, former):
            trusted = min(probability[best], _MOST_PROBABILITY)
            lead = max(_LEAST_LEAD, round(model.calibration.link_margin(trusted), 1))
        else:
            best = former
        link, former_link = (
            None if row is None else model.gazetteer.link(row) for row in (rows[best], rows[former])
        )
        yield Sense(
            survey.spellings[int(spelling_keys(name.uses[:1])[0])],
            name.key,
            int(kinds[rows[best]]) if link else NO_KIND,
            *((link.lat, link.lon) if link else (0.0, 0.0)),
            lead,
            name.posts,
            full_name(link),
            "" if best == former else full_name(former_link),
        )


def _with_rest(shares: NDArray[Any]) -> NDArray[Any]:
    return np.append(shares, 1 - shares.sum())


def _is_clear(probability: NDArray[Any], lift: NDArray[Any], best: int, former: int) -> bool:
    """Whether the collection itself speaks for the likeliest choice, and not just popularity."""
    if probability[best] < _LEAST_PROBABILITY:
        return False
    if best == len(lift) - 1:
        return bool(lift[:-1].max() < _NILLIFT)
    return bool(lift[best] > _LEAST_LIFT * (1 if best == former else max(1, lift[former])))


def full_name(link: Link | None) -> str:
    if link is None:
        return "no row"
    areas = (x for x in (link.admin1, link.country_name) if x and x != link.name)
    return ", ".join((link.name, *areas))
