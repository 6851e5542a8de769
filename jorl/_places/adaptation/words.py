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
_MOST_BONUS_OF_A_COUNTRY = 25
_DECISIVE_PENALTY = 600

# How many uses earn a word's evidence half of its weight. A capital is evidence of its own.
_HALF_TRUST, _HALF_TRUST_AGAINST_A_CAPITAL = 5, 15
_CONSTANT_USES, _SELDOM = 30, 0.3
# A word stands as places do if it has this much company, or follows "in" and the like this often.
_CLEAR_COMPANY, _LEAST_SHARE_AFTER_PREPOSITIONS = 0.3, 0.1


class _Words:
    """A survey's uses, grouped by word. Each array has one value a word."""

    def __init__(self, uses: NDArray[Any]) -> None:
        self.uses = uses
        _, first, self.word_of_use, self.counts = np.unique(
            spelling_keys(uses), return_index=True, return_inverse=True, return_counts=True
        )
        self.first_uses = uses[first]
        self.is_capitalised = self.first_uses["case"] > 0
        self.tagged = self.mean(uses["row"] != NO_MENTION)
        self.record = self.mean(uses["margin"].clip(-_WIDEST_MARGIN, _WIDEST_MARGIN))
        self.company = self.mean(self._log_odds_of_company())

    def mean(self, of_uses: NDArray[Any]) -> NDArray[Any]:
        return np.asarray(np.bincount(self.word_of_use, of_uses) / self.counts)

    def _log_odds_of_company(self) -> NDArray[Any]:
        """For each use: how much oftener the word before it precedes other places than others."""
        word = self.word_of_use
        _, before = np.unique(self.uses["before"], return_inverse=True)
        _, pair = np.unique(word * len(word) + before, return_inverse=True)
        weights = self.counts[word] ** -0.5  # a few frequent words must not speak for all
        places, others = (weights * (sign * self.record[word] > _SURE_MARGIN) for sign in (1, -1))
        others *= places.sum() / max(1, others.sum())
        before_places, before_others = (
            np.bincount(before, x)[before] - np.bincount(pair, x)[pair] for x in (places, others)
        )
        return np.asarray(np.log((before_places + 1) / (before_others + 1)))


def learn_words(gazetteer: Gazetteer, survey: Survey, senses: Sequence[Sense]) -> list[Word]:
    if not len(survey.uses):
        return []
    words, margins = _Words(survey.uses), survey.uses["margin"]
    local_names = np.array([x.key for x in senses if x.lead and x.radius_km], np.uint64)
    is_local = words.is_capitalised & np.isin(words.first_uses["name"], local_names)
    bonus = _bonuses(words)
    bonus[is_local] = bonus[is_local].clip(0) + _BONUS_OF_A_LOCAL_NAME
    bonus = np.minimum(bonus, _ceilings(gazetteer, words, is_local))
    is_mention, own = survey.uses["row"] != NO_MENTION, bonus[words.word_of_use]
    added = ~is_mention & (margins < 0) & (margins + own > 0)
    dropped = is_mention & (own < 0) & (margins + own < 0)
    change = np.bincount(words.word_of_use, added.astype(int) - dropped)
    # Most words are no place beyond doubt, and need no prior.
    is_in_doubt = words.mean(margins > -_SURE_MARGIN) > 0
    keys = spelling_keys(words.first_uses)
    return [
        Word(
            survey.spellings[int(keys[at])],
            int(words.first_uses["key"][at]),
            int(words.first_uses["case"][at]),
            float(bonus[at]),
            int(words.counts[at]),
            int(change[at]),
        )
        for at in np.flatnonzero((is_in_doubt | (bonus > 0)) & (abs(bonus) >= _LEAST_BONUS))
    ]


def _bonuses(words: _Words) -> NDArray[Any]:
    evidence = words.record + _COMPANY_WEIGHT * words.company
    is_against, counts = evidence < 0, words.counts
    half = np.where(words.is_capitalised & is_against, _HALF_TRUST_AGAINST_A_CAPITAL, _HALF_TRUST)
    # A word's only use says nothing that the model has not weighed already.
    trust = (counts - 1) / (counts - 2 + half)
    bonus = (evidence * np.where(is_against, _GAIN_AGAINST, _GAIN_FOR) * trust).round()
    # A constant word that is seldom a place, as "sch" for school, is none even after "in".
    is_seldom = (counts >= _CONSTANT_USES) & (words.tagged < _SELDOM) & (words.record < 0)
    bonus[is_seldom & ~words.is_capitalised] = -_DECISIVE_PENALTY
    # The model doubts all hashtags, so its doubt says little of a word that is mostly one.
    is_hashtag = words.mean(words.uses["in_hashtag"]) > 0.5
    is_spared = is_hashtag | (words.is_capitalised & (words.tagged == 1))
    return np.asarray(np.where(is_spared, bonus.clip(0), bonus))


def _ceilings(gazetteer: Gazetteer, words: _Words, is_local: NDArray[Any]) -> NDArray[Any]:
    """The most that each word may gain.

    A person who is often taken for a town must not become one. And the model knows that "Italy" is
    a place: where it says no, it has seen a team or a firm's name.
    """
    rows = words.uses["row"]
    is_country = (rows >= 0) & (rows_of(gazetteer)["kind"][rows.clip(0)] <= Kind.COUNTRY)
    stands_as_place = (words.company > _CLEAR_COMPANY) | (
        words.mean(words.uses["follows_preposition"]) >= _LEAST_SHARE_AFTER_PREPOSITIONS
    )
    ceilings = np.where(is_local | stands_as_place, _MOST_BONUS, 0)
    return np.where(words.mean(is_country) > 0, _MOST_BONUS_OF_A_COUNTRY, ceilings)
