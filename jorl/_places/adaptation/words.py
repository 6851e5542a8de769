"""Which words are places in a collection, by their own record and the company that they keep.

A word's record is its mean margin over all its uses. Its company is the words before it: those
that stand before the collection's sure places ("reach", "frm") speak for it, and those that stand
before its sure non-places speak against it.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from jorl._gazetteer.gazetteer import Gazetteer
from jorl._gazetteer.stacking import rows_of
from jorl._kernel.core import Kind
from jorl._places.adaptation.adaptation import Sense, Word
from jorl._places.adaptation.survey import NO_MENTION, Survey, spelling_keys

# In the units of the model's scores.
_WIDEST_MARGIN = 200
_SURE_MARGIN = 50
_COMPANY_WEIGHT = 70
_GAIN_FOR, _GAIN_AGAINST = 6.0, 3.5
_LEAST_BONUS, _MOST_BONUS = 20, 400
_BONUS_OF_A_LOCAL_NAME = 40
# The model knows that "Italy" is a place. Where it says no, it has seen a team or a firm's name.
_MOST_BONUS_OF_A_WIDE_AREA = 25

# A word stands as places do if it has this much company, or follows "in" and the like this often.
_CLEAR_COMPANY, _LEAST_SHARE_AFTER_PREPOSITIONS = 0.3, 0.1
# How many uses earn a word's evidence half of its weight. A capital is evidence of its own.
_HALF_TRUST, _HALF_TRUST_AGAINST_A_CAPITAL = 5, 15


def learn_words(gazetteer: Gazetteer, survey: Survey, senses: Sequence[Sense]) -> list[Word]:
    uses = survey.uses
    if not len(uses):
        return []
    keys, first, word, counts = np.unique(
        spelling_keys(uses), return_index=True, return_inverse=True, return_counts=True
    )
    margins, is_capitalised = uses["margin"].astype(float), uses["case"][first] > 0
    local_names = np.array([x.key for x in senses if x.lead and x.radius_km], np.uint64)
    is_local = is_capitalised & np.isin(uses["name"][first], local_names)
    is_wide = (uses["row"] >= 0) & (rows_of(gazetteer)["kind"][uses["row"].clip(0)] <= Kind.COUNTRY)
    is_wide_area = np.bincount(word, is_wide) > 0
    bonus, stands_as_place = _bonuses(uses, word, counts, is_capitalised)
    is_ever_refused = np.bincount(word, uses["row"] == NO_MENTION) > 0
    bonus[is_capitalised & ~is_ever_refused & (bonus < 0)] = 0
    bonus[is_local] = bonus[is_local].clip(0) + _BONUS_OF_A_LOCAL_NAME
    # A person who is often taken for a town must not become one.
    ceiling = np.where(is_local | stands_as_place, _MOST_BONUS, 0)
    bonus = np.minimum(bonus, np.where(is_wide_area, _MOST_BONUS_OF_A_WIDE_AREA, ceiling))
    is_mention = uses["row"] != NO_MENTION
    added = ~is_mention & (margins < 0) & (margins + bonus[word] > 0)
    dropped = is_mention & (bonus[word] < 0) & (margins + bonus[word] < 0)
    change = np.bincount(word, added.astype(int) - dropped).astype(int)
    # Most words are no place beyond doubt, and need no prior.
    is_in_doubt = np.bincount(word, margins > -_SURE_MARGIN) > 0
    return [
        Word(
            survey.spellings[int(keys[at])],
            int(uses["key"][first[at]]),
            int(uses["case"][first[at]]),
            float(bonus[at]),
            int(counts[at]),
            int(change[at]),
        )
        for at in np.flatnonzero((is_in_doubt | (bonus > 0)) & (abs(bonus) >= _LEAST_BONUS))
    ]


def _bonuses(
    uses: NDArray[Any], word: NDArray[Any], counts: NDArray[Any], is_capitalised: NDArray[Any]
) -> tuple[NDArray[Any], NDArray[Any]]:
    """Each word's bonus by its evidence, and whether it stands in sentences as places do."""
    record = np.bincount(word, uses["margin"].clip(-_WIDEST_MARGIN, _WIDEST_MARGIN)) / counts
    company = np.bincount(word, _log_odds_of_company(uses, word, record, counts)) / counts
    evidence = record + _COMPANY_WEIGHT * company
    half = np.where(is_capitalised & (evidence < 0), _HALF_TRUST_AGAINST_A_CAPITAL, _HALF_TRUST)
    # A word's only use says nothing that the model has not weighed already.
    trust = (counts - 1) / (counts - 2 + half)
    bonus = evidence * np.where(evidence > 0, _GAIN_FOR, _GAIN_AGAINST) * trust
    located = np.bincount(word, uses["follows_preposition"]) / counts
    return bonus.round(), (company > _CLEAR_COMPANY) | (located >= _LEAST_SHARE_AFTER_PREPOSITIONS)


def _log_odds_of_company(
    uses: NDArray[Any], word: NDArray[Any], record: NDArray[Any], counts: NDArray[Any]
) -> NDArray[Any]:
    """For each use, how much oftener the word before it precedes other places than non-places."""
    _, before = np.unique(uses["before"], return_inverse=True)
    _, pair = np.unique(word * len(uses) + before, return_inverse=True)
    # A few frequent words must not speak for all.
    weights = counts[word] ** -0.5
    places, others = (weights * (sign * record[word] > _SURE_MARGIN) for sign in (1, -1))
    others *= places.sum() / max(1, others.sum())
    before_places, before_others = (
        np.bincount(before, x)[before] - np.bincount(pair, x)[pair] for x in (places, others)
    )
    return np.asarray(np.log((before_places + 1) / (before_others + 1)))
