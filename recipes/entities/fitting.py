"""Fits the weights, the mixing weights and the thresholds. They hold no name and no link."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import product

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import logsumexp, softmax
from sklearn.linear_model import LogisticRegression

from jorl import EntityLinker, Post
from jorl._core.evaluation import Scores, judge
from jorl._core.labels import LabeledPost
from jorl._entities.annotator import Analysis, Annotation, Annotator, NameOf, offsets
from jorl._entities.candidates import Fit
from jorl._entities.choices import DEFAULT_METHOD, Method
from jorl._entities.methods import Mixing
from jorl._entities.spotting import PLACE_FEATURES, SPAN_FEATURES
from jorl._entities.weights import Weights

_RIDGE = 2.0
_CANDIDATE_RIDGE = 1.0
_GENERAL_POST_WEIGHT = 0.5
_BY_PRIOR_ALONE = tuple(float(name == "log_prior") for name in Fit._fields)
START = Weights((), _BY_PRIOR_ALONE, (), 0.3, 0.25, Mixing(0.5, 0.3, 0.3, 0.9, 0.5, 10))
PRIOR_THRESHOLDS = (0.0, 0.3, 0.5, 0.7, 0.9)
_GRIDS: dict[Method, dict[str, tuple[float, ...]]] = {
    Method.LOCAL: {"prior_share": (0.3, 0.5, 0.7), "similarity_smoothing": (0.1, 0.3, 1.0)},
    Method.GRAPH: {
        "prior_threshold": PRIOR_THRESHOLDS[1:],  # 0 would switch the test off
        "disagreement_threshold": (0.3, 0.9),
        "link_coherence": (0.3, 1.0),
    },
    Method.KORE: {"keyphrase_coherence": (3.0, 10.0, 30.0)},
}

# A name in lower case, the features, whether it is right, and its weight.
Example = tuple[str, tuple[float, ...], bool, float]


class CachingAnnotator(Annotator):
    """Analyses each post once, as fitting goes over the same posts with many weights."""

    def __post_init__(self) -> None:
        super().__post_init__()
        self._analyses: dict[str, Analysis] = {}

    def analyse(self, post: Post, name_of: NameOf) -> Analysis:
        if post.text not in self._analyses:
            self._analyses[post.text] = super().analyse(post, name_of)
        return self._analyses[post.text]


def score(
    annotator: Annotator, posts: Iterable[LabeledPost], method: Method, scores: Scores | None = None
) -> Scores:
    linker, scores = EntityLinker(annotator), scores or Scores()
    for post in posts:
        scores.add(post, linker.link(post.unlabeled(), method=method).mentions)
    return scores


def span_examples(
    annotator: Annotator, posts: Iterable[LabeledPost], weight: float
) -> list[Example]:
    examples = []
    for post in posts:
        analysis = annotator.analyse(Post(post.text), _no_name)
        for spot in analysis.spots:
            start, end = offsets(analysis.words, spot)
            if (is_right := judge(post, start, end, None)[0]) is not None:
                features = (*spot.features, *[0] * (len(SPAN_FEATURES) - len(spot.features)))
                examples.append((post.text[start:end].lower(), features, is_right, weight))
    return examples


def general_examples(annotator: Annotator, unseen: Iterable[LabeledPost]) -> list[Example]:
    """The place model was trained on these posts, and is too often right on them. So their place
    features move to columns of their own, whose weights are fitted and then dropped."""
    first = SPAN_FEATURES.index(PLACE_FEATURES[0])
    stop, blank = first + len(PLACE_FEATURES), (0,) * len(PLACE_FEATURES)
    return [
        (name, (*x[:first], *blank, *x[stop:], *x[first:stop]), is_right, weight)
        for name, x, is_right, weight in span_examples(annotator, unseen, _GENERAL_POST_WEIGHT)
    ]


def fit(annotator: Annotator, posts: Sequence[LabeledPost], general: list[Example]) -> Weights:
    """Fit new weights. Those of `annotator` are replaced on the way."""
    span = _logistic(span_examples(annotator, posts, 1) + general)[: len(SPAN_FEATURES)]
    weights = replace(START, span=span)
    weights = replace(weights, candidate=_softmax(with_weights(annotator, weights), posts))
    for method, grid in _GRIDS.items():
        choices = (
            replace(weights.mixing, **dict(zip(grid, x, strict=True)))
            for x in product(*grid.values())
        )
        tried = [replace(weights, mixing=mixing) for mixing in choices]
        weights = max(
            tried,
            key=lambda x: _right_names(_link_examples(with_weights(annotator, x), posts, method)),
        )
    examples = _link_examples(with_weights(annotator, weights), posts, DEFAULT_METHOD)
    weights = replace(weights, link=_logistic(examples))
    tried = [replace(weights, nil_threshold=x) for x in (0.15, 0.2, 0.25, 0.3, 0.35)]
    return max(
        tried, key=lambda x: score(with_weights(annotator, x), posts, DEFAULT_METHOD).linking.f1
    )


def with_weights(annotator: Annotator, weights: Weights) -> Annotator:
    annotator.weights = weights
    return annotator


def with_prior_threshold(weights: Weights, threshold: float) -> Weights:
    return replace(weights, mixing=replace(weights.mixing, prior_threshold=threshold))


def _no_name(_: str) -> None:
    return None


def _judged(
    annotator: Annotator, posts: Iterable[LabeledPost], method: Method
) -> Iterator[tuple[Annotation, list[bool]]]:
    """Each right span that has candidates, and whether each of them is right."""
    for post in (post for post in posts if post.labels):
        for annotation in annotator.annotate(Post(post.text), _no_name, method):
            verdicts = [
                judge(post, annotation.start, annotation.end, annotator.base.article(entity))
                for entity in annotation.entities
            ]
            if verdicts and verdicts[0][0] and verdicts[0][1] is not None:
                yield annotation, [bool(is_right) for _, is_right in verdicts]


def _link_examples(
    annotator: Annotator, posts: Iterable[LabeledPost], method: Method
) -> list[Example]:
    return [
        (x.found.key, annotator.link_features(x, x.entities[0]), rights[0], 1.0)
        for x, rights in _judged(annotator, posts, method)
    ]


def _balanced(examples: list[Example]) -> list[float]:
    """Example weights. A name counts by the square root of its uses, so that none dominates."""
    uses = Counter(name for name, *_ in examples)
    return [weight / uses[name] ** 0.5 for name, *_, weight in examples]


def _right_names(examples: list[Example]) -> float:
    return sum(weight * x[2] for weight, x in zip(_balanced(examples), examples, strict=True))


def _logistic(examples: list[Example]) -> tuple[float, ...]:
    count = max(len(features) for _, features, *_ in examples)
    inputs = [[*features, *[0] * (count - len(features))] for _, features, *_ in examples]
    regression = LogisticRegression(C=1 / _RIDGE, fit_intercept=False, solver="newton-cholesky")
    regression.fit(np.array(inputs, float), [x[2] for x in examples], _balanced(examples))
    return _rounded(regression.coef_[0])


def _softmax(annotator: Annotator, posts: Iterable[LabeledPost]) -> tuple[float, ...]:
    """A conditional logit over each name's candidates, drawn toward the prior alone."""
    names = [x for x in _judged(annotator, posts, Method.PRIOR) if any(x[1]) and not all(x[1])]
    shares = _balanced([(x.found.key, (), True, 1.0) for x, _ in names])
    choices = [
        (np.array([x.fits[entity] for entity in x.entities], float), np.array(rights))
        for x, rights in names
    ]

    def loss(weights: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        drift = weights - _BY_PRIOR_ALONE
        total, gradient = _CANDIDATE_RIDGE * drift @ drift / 2, _CANDIDATE_RIDGE * drift
        for share, (features, rights) in zip(shares, choices, strict=True):
            scores = features @ weights
            total += share * (logsumexp(scores) - logsumexp(scores[rights]))
            gradient += share * (
                softmax(scores) @ features - softmax(scores[rights]) @ features[rights]
            )
        return float(total), gradient

    return _rounded(minimize(loss, _BY_PRIOR_ALONE, jac=True, method="L-BFGS-B").x)


def _rounded(weights: Iterable[float]) -> tuple[float, ...]:
    return tuple(round(float(weight), 2) for weight in weights)
