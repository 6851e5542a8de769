"""What word vectors say of each word: its cluster, and which type of name it tends to be part of.

The vectors come from far more text than our posts, so they know that Linkin is a band's word and
Ogura a surname. Small classifiers read them, fitted on the typed names of the labeled posts.
"""

import re
from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier

from jorl._core.labels import Label, LabeledPost
from jorl._kernel.core import fold, hash_text
from recipes.corpora import NameType, name_type
from recipes.places.vectors import Vectors

# This mirrors the struct in lexeme.pxi.
SEMANTICS = np.dtype(
    [("cluster", "<u2")]
    + [(x, "u1") for x in ("name_type", "place", "person", "organisation")]
    + [("capitalised", "u1"), ("frequency", "u1"), ("topic", "i1")]
)
WORDS = 160_000
_WORD = re.compile(r"(?<![@\w])[^\W\d_]+(?!\w)")
_DIMENSIONS = 128
_CLUSTERS, _GROUPS = 1024, 96
_FOLDS = 5
_PROBABILITY_BOUNDS = (0.02, 0.05, 0.12, 0.25, 0.45, 0.7)
_CAPITAL_BOUNDS = (-2, -1.2, -0.5, 0, 0.5, 1, 1.5)
_TOPIC_SPREAD = 24

Floats = NDArray[np.float32]


def semantics(
    vectors: Vectors, posts: list[LabeledPost], seed: int, most_words: int = WORDS
) -> tuple[bytes, bytes]:
    """The sorted word hashes, and each word's record. `posts` have typed labels."""
    words, rows, ranks = _folded_words(vectors, most_words)
    index = {word: at for at, word in enumerate(words)}
    points = _unit(np.asarray(vectors.table[rows]))
    points = _unit(points - points.mean(0))
    # By Zipf's law, a difference of log ranks is about a log ratio of counts.
    capitals, commonest = ranks[:, 0] - ranks[:, 1:].min(1), ranks.min(1)
    inputs = np.column_stack([4 * points, (ranks - commonest[:, None]) / 2, commonest / 4 - 2.5])
    shares = _type_shares(inputs, _type_counts(posts, index), seed)
    records = np.zeros(len(words), SEMANTICS)
    records["cluster"] = _clusters(points, 1 / np.sqrt(np.exp(commonest) + 1000), seed)
    records["name_type"] = _name_types(shares)
    for field, share in (
        ("place", shares[:, NameType.PLACE]),
        ("person", shares[:, NameType.PERSON]),
        ("organisation", shares[:, NameType.ORGANISATION] + shares[:, NameType.WORK]),
    ):
        records[field] = 1 + np.digitize(share, _PROBABILITY_BOUNDS)
    records["capitalised"] = 1 + np.digitize(capitals, _CAPITAL_BOUNDS)
    records["frequency"] = np.clip(14 - commonest, 1, 9)
    records["topic"] = _topics(points, posts, index)
    hashes = np.array([hash_text(word) for word in words], "<u8")
    order = np.argsort(hashes)
    return hashes[order].tobytes(), records[order].tobytes()


def _folded_words(vectors: Vectors, most_words: int) -> tuple[list[str], list[int], Floats]:
    """The commonest words, their rows, and their log ranks in lower, title and upper case."""
    rows: dict[str, int] = {}
    ranks: dict[str, list[int]] = defaultdict(lambda: [2 * len(vectors.rows)] * 3)
    for rank, (written, row) in enumerate(vectors.rows.items(), 10):
        word = fold(written)
        if written.isalpha() and (word in rows or len(rows) < most_words):
            rows.setdefault(word, row)
            case = 0 if written.islower() else 2 if written.isupper() else 1
            ranks[word][case] = min(ranks[word][case], rank)
    return list(rows), list(rows.values()), np.log([ranks[x] for x in rows], dtype=np.float32)


def _unit(points: Floats) -> Floats:
    return np.asarray(points / np.maximum(1e-9, np.linalg.norm(points, axis=1, keepdims=True)))


def _words(post: LabeledPost, index: dict[str, int]) -> Iterator[tuple[int, Label | None]]:
    """Each known word of a post, with the label that it is in."""
    for word in _WORD.finditer(post.text):
        if (at := index.get(fold(word[0]))) is not None:
            yield at, next((x for x in post.labels if x.start <= word.start() < x.end), None)


def _is_handle(post: LabeledPost, label: Label) -> bool:
    return "@" in post.text[: label.start][-2:]


def _type_counts(posts: list[LabeledPost], index: dict[str, int]) -> Floats:
    counts = np.zeros((len(index), len(NameType)), np.float32)
    for post in posts:
        for at, label in _words(post, index):
            if label is None:
                counts[at, NameType.PLAIN] += 1
            elif name_type(label) and not _is_handle(post, label):
                counts[at, name_type(label)] += 1
    return counts


def _type_shares(inputs: Floats, counts: Floats, seed: int) -> Floats:
    """Each word's expected share of uses as each type.

    A labeled word's shares come from a classifier that never saw it. Otherwise they would be
    better on the training posts than on any others, and the weights would trust them too much.
    """
    totals = counts.sum(1)
    folds = np.random.default_rng(seed).integers(_FOLDS, size=len(counts))
    shares = np.zeros_like(counts)
    for held_back in range(_FOLDS):
        words, types = np.nonzero(counts * (folds != held_back)[:, None])
        weights = counts[words, types] / totals[words] * np.log2(1 + np.minimum(totals[words], 15))
        classifier = MLPClassifier((128,), alpha=0.03, random_state=seed)
        for _ in range(12):
            classifier.partial_fit(inputs[words], types, weights, classes=list(NameType))
        share = np.where(totals > 0, folds == held_back, 1 / _FOLDS)
        shares += share[:, None] * classifier.predict_proba(inputs)
    return shares


def _name_types(shares: Floats) -> NDArray[np.intp]:
    """1 for a plain word; else two values for each type of name: possible, and likely."""
    names = shares[:, NameType.PLACE :]
    typed = 2 + 2 * names.argmax(1) + (names.max(1) > 0.55)
    return np.where(shares[:, NameType.PLAIN] > 0.75, 1, typed)


def _clusters(points: Floats, weights: Floats, seed: int) -> NDArray[np.intp]:
    """Each word's cluster: the number of its group of clusters, then its number in that group."""
    reduced = _unit(PCA(min(_DIMENSIONS, *points.shape), random_state=seed).fit_transform(points))
    count = min(_CLUSTERS, len(points) // 4)
    words = KMeans(count, init="random", max_iter=20, n_init=1, random_state=seed)
    words.fit(reduced, sample_weight=weights)
    groups = KMeans(min(_GROUPS, count), n_init=3, random_state=seed)
    group_of = groups.fit_predict(_unit(words.cluster_centers_))
    numbers = [np.sum(group_of[:at] == group) % 256 for at, group in enumerate(group_of)]
    return np.asarray(((1 + group_of) * 256 + numbers)[words.labels_])


def _topics(points: Floats, posts: list[LabeledPost], index: dict[str, int]) -> Floats:
    """How much each word says that a name near it is a place, and not an organisation or a work."""
    contexts, is_place = [], []
    for post in posts:
        others = [at for at, label in _words(post, index) if label is None]
        types = {name_type(x) for x in post.labels if others and not _is_handle(post, x)}
        for named in sorted(types - {NameType.PLAIN, NameType.PERSON}):
            contexts.append(points[others].sum(0) / (len(others) + 2))
            is_place.append(named == NameType.PLACE)
    scores = points @ LogisticRegression(C=3).fit(contexts, is_place).coef_[0]
    return np.asarray(np.clip(np.round(_TOPIC_SPREAD * scores / scores.std()), -127, 127))
