"""Each name's usual sense in a collection, from the fitted mixture."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from jorl._core.results import Link
from jorl._gazetteer.gazetteer import Gazetteer
from jorl._kernel.core import haversine_km
from jorl._places.adaptation.adaptation import Sense
from jorl._places.adaptation.mixture import Mixture
from jorl._places.adaptation.sites import Name, Sites
from jorl._places.adaptation.survey import Survey, spelling_keys
from jorl._places.adaptation.ties import Ties
from jorl._places.model import Model

_LEAST_PROBABILITY = 0.5
_MOST_PROBABILITY = 0.9  # the mixture is surer than it has reason to be
_LEAST_LIFT = 4.0  # of a sense, and of it over the one that it replaces
_LEAST_LIFT_OF_A_REFUSED_ROW = 50.0  # the model saw it, and chose no link
_MOST_LIFT_OF_A_STRAY_ROW = 0.3
_LEAST_LEAD, _MOST_LEAD = 1.0, 400.0
_SAME_SENSE_KM = 40


class _Choice(NamedTuple):
    link: Link | None
    probability: float
    former: Link | None


def learn_senses(model: Model, survey: Survey, sites: Sites, mixture: Mixture) -> Iterator[Sense]:
    """A name that the collection does not settle gets no lead, which leaves it to each post."""
    ties = Ties(model.gazetteer, sites, mixture)
    bounds = np.searchsorted(sites.name, np.arange(len(sites.names) + 1)).tolist()
    for name, own in zip(sites.names, map(slice, bounds, bounds[1:]), strict=True):
        if name.is_settled or own.start == own.stop:
            continue
        text = survey.spellings[int(spelling_keys(name.uses[:1])[0])]
        columns = sites.row, sites.chosen, mixture.probability, mixture.lift
        choice = _choose(model.gazetteer, *(column[own] for column in columns))
        if choice is None or not _is_borne_out(name, choice, ties):
            yield Sense(text, name.key, len(name.posts))
            continue
        link, probability, former = choice
        lead = model.calibration.link_margin(min(probability, _MOST_PROBABILITY))
        yield Sense(
            text,
            name.key,
            len(name.posts),
            *((link.lat, link.lon, _reach_km(link)) if link else (0.0, 0.0, 0.0)),
            min(max(_LEAST_LEAD, round(lead, 1)), _MOST_LEAD),
            full_name(link),
            "" if link == former else full_name(former),
        )


def _choose(
    gazetteer: Gazetteer,
    rows: NDArray[Any],
    chosen: NDArray[Any],
    probability: NDArray[Any],
    lift: NDArray[Any],
) -> _Choice | None:
    """The likeliest sense, if the collection itself speaks for it, and not just popularity."""
    best, usual, no_row = probability.argmax(), chosen.argmax(), 1 - probability.sum()
    is_stray = no_row > _LEAST_PROBABILITY and lift.max() < _MOST_LIFT_OF_A_STRAY_ROW
    if not is_stray and lift[best] < _LEAST_LIFT:
        return None
    links = [gazetteer.stored_link(row) for row in rows.tolist()]
    former = links[usual] if chosen[usual] > 1 - chosen.sum() else None
    if is_stray:
        return _Choice(None, no_row, former)
    is_same = np.array([_touches(link, links[best]) for link in links])
    share = probability[is_same].sum()
    if share < _LEAST_PROBABILITY:
        return None
    if former and is_same[usual]:
        return _Choice(former, share, former)
    if lift[best] < (_LEAST_LIFT * lift[usual] if former else _LEAST_LIFT_OF_A_REFUSED_ROW):
        return None
    return _Choice(links[best], share, former)


def _is_borne_out(name: Name, choice: _Choice, ties: Ties) -> bool:
    new, _, former = choice
    return new is None or former is None or new == former or ties.allow(name, former, new)


def _reach_km(link: Link) -> float:
    return max(_SAME_SENSE_KM, link.radius_km or 0)


def _touches(link: Link, sense: Link) -> bool:
    """As the kernel's `touches`."""
    km = haversine_km(link.lat, link.lon, sense.lat, sense.lon)
    return km < _reach_km(sense) + (link.radius_km or 0)


def full_name(link: Link | None) -> str:
    if link is None:
        return "no row"
    areas = (x for x in (link.admin1, link.country_name) if x and x != link.name)
    return ", ".join((link.name, *areas))
