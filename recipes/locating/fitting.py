"""Fits the two regressions of relevance.pxi, and adds each word's classes to its weights."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, cross_val_predict

from jorl._kernel.core import Fact, Side, Standing
from recipes.locating.examples import Example, Named
from recipes.locating.words import Words

FOLDS = 5

_INVERSE_PENALTY = 0.35
# A word that few events use, such as "marathon", says nothing of the next one.
_FEWEST_EVENTS = 3
_FEWEST_USES = 4
# The penalty holds a feature with a smaller value closer to nothing.
_OF_A_WORD = 0.7
_OF_A_CLASS = 1.2
_FURTHER_OFF = 0.7
_DECIMALS = 2
_LEAST_WEIGHT = 0.03


def fitted(examples: Sequence[Example], words: Words) -> dict[str, Any]:
    named = [(x.event, name) for x in examples for name in x.names]
    rows = [_features(name, words) for _, name in named]
    events, labels = [event for event, _ in named], [name.is_about for _, name in named]
    users: dict[str, list[str]] = defaultdict(list)
    for event, row in zip(events, rows, strict=True):
        for feature in row:
            users[feature].append(event)
    kept = {k for k, x in users.items() if len(x) >= _FEWEST_USES and len({*x}) >= _FEWEST_EVENTS}
    vectorizer = DictVectorizer()
    matrix = vectorizer.fit_transform([{k: row[k] for k in row if k in kept} for row in rows])
    first = LogisticRegression(C=_INVERSE_PENALTY, fit_intercept=False, max_iter=1000)
    # The second learns from scores of unseen events, as it will meet them.
    scores = cross_val_predict(
        first, matrix, labels, groups=events, cv=GroupKFold(FOLDS), method="decision_function"
    )
    second = LogisticRegression(fit_intercept=False).fit(list(_rivalry(examples, scores)), labels)
    weights = dict(zip(vectorizer.feature_names_, first.fit(matrix, labels).coef_[0], strict=True))
    return {
        "facts": {fact.name: round(weights.get(fact.name, 0), _DECIMALS) for fact in Fact},
        "rivalry": second.coef_[0].round(_DECIMALS).tolist(),
        "roles": words.roles(),
        "words": _word_weights(weights, words),
    }


def _features(name: Named, words: Words) -> dict[str, float]:
    features: dict[str, float] = defaultdict(float)
    features.update((fact.name, name.facts[fact]) for fact in Fact if name.facts[fact])
    for keys, nearest, other in (
        (name.before, Side.JUST_BEFORE, Side.BEFORE),
        (name.after, Side.JUST_AFTER, Side.AFTER),
    ):
        for step, key in enumerate(keys):
            for feature, value in _word_features(key, other if step else nearest, words):
                features[feature] += value
    return features


def _word_features(key: int, side: Side, words: Words) -> Iterator[tuple[str, float]]:
    scale = 1 if side in (Side.JUST_BEFORE, Side.JUST_AFTER) else _FURTHER_OFF
    if key in words.spellings:
        yield f"{side.name} {words.gloss(key)}", scale * _OF_A_WORD
        yield from ((f"{side.name} {x}", scale * _OF_A_CLASS) for x in sorted(words.classes(key)))


def _rivalry(examples: Sequence[Example], scores: NDArray[np.float64]) -> Iterator[list[float]]:
    first = 0
    for example in examples:
        own = scores[first : (first := first + len(example.names))]
        for i, name in enumerate(example.names):
            row = [1, own[i]]
            for standing in Standing:
                rivals = [own[j] for j, x in enumerate(name.standings) if x == standing and j != i]
                row += [1, max(rivals) - own[i]] if rivals else [0, 0]
            yield row


def _word_weights(weights: dict[str, float], words: Words) -> dict[str, list[float]]:
    """Words with the same weights share an entry."""
    groups: dict[tuple[float, ...], list[str]] = defaultdict(list)
    for key, spelling in words.spellings.items():
        sums = [
            sum(weights.get(feature, 0) * x for feature, x in _word_features(key, side, words))
            for side in Side
        ]
        if max(map(abs, sums)) >= _LEAST_WEIGHT:
            groups[tuple(round(float(x), _DECIMALS) + 0.0 for x in sums)].append(spelling)
    return dict(sorted((" ".join(sorted(x)), list(sums)) for sums, x in groups.items()))
