"""The four configurations of section 3.3. Each ranks the candidates of a post's names."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from jorl._entities.base import KnowledgeBase
from jorl._entities.choices import Method
from jorl._entities.coherence import kore, milne_witten
from jorl._entities.graph import Graph

_CACHED_PAIRS = 50_000
_NAMES_IN_A_GRAPH = 8
_TIE_BREAKER = 1e-9  # a disregarded prior still decides where nothing else does
_LEAST_PRIOR_IN_A_GRAPH = 0.02
_MOST_NAMES_BY_GRAPH = 32  # later ones go by LOCAL, so that a long post takes bounded time


@dataclass(frozen=True)
class Mixing:
    prior_share: float  # α / (α + β) of equation 3.1
    similarity_smoothing: float  # added to the sum of similarities, so weak ones stay weak
    prior_threshold: float  # of the prior test
    disagreement_threshold: float  # λ of the coherence test
    link_coherence: float  # γ / (α + β), for Milne-Witten
    keyphrase_coherence: float  # the same for KORE


class Evidence(NamedTuple):
    """The prior and the context similarity of each of a name's candidates, in order of prior."""

    priors: dict[int, float]
    similarities: dict[int, float]

    def mixed(self, prior_share: float, smoothing: float) -> dict[int, float]:
        total = sum(self.similarities.values()) + smoothing
        return {
            entity: prior_share * prior + (1 - prior_share) * self.similarities[entity] / total
            for entity, prior in self.priors.items()
        }

    def disagreement(self) -> float:
        """The L1 distance between priors and normalised similarities (equation 3.6).

        With no similarity at all, each candidate has an equal share of it.
        """
        total, count = sum(self.similarities.values()), len(self.priors)
        return sum(
            abs(prior - (self.similarities[entity] / total if total else 1 / count))
            for entity, prior in self.priors.items()
        )


def edge_weights(name: Evidence, mixing: Mixing) -> dict[int, float]:
    """A name's edges in the graph, after the coherence test and the prior test."""
    local = name.mixed(mixing.prior_share, mixing.similarity_smoothing)
    if name.disagreement() <= mixing.disagreement_threshold:
        best = max(local, key=local.__getitem__)
        return {best: local[best]}
    if max(name.priors.values()) > mixing.prior_threshold:
        return local
    return name.mixed(_TIE_BREAKER, mixing.similarity_smoothing)


def _likely(name: Evidence) -> Evidence:
    """Without its remote candidates, or coherence would make a city its team beside any team."""
    kept = [x for x, prior in name.priors.items() if prior >= _LEAST_PRIOR_IN_A_GRAPH]
    if len(kept) in (0, len(name.priors)):
        return name
    return Evidence({x: name.priors[x] for x in kept}, {x: name.similarities[x] for x in kept})


class Ranker:
    def __init__(self, base: KnowledgeBase) -> None:
        self._by_links = lru_cache(_CACHED_PAIRS)(
            lambda a, b: milne_witten(base.linking_to(a), base.linking_to(b), len(base))
        )
        self._by_keyphrases = lru_cache(_CACHED_PAIRS)(
            lambda a, b: kore(base.keyphrases(a), base.keyphrases(b))
        )

    def rank(
        self, method: Method, names: Sequence[Evidence], known: Sequence[int], mixing: Mixing
    ) -> list[list[int]]:
        """Rank each name's entities, the chosen one first. `known` are the context's entities."""
        if method == Method.PRIOR:
            return [list(name.priors) for name in names]
        scores = (name.mixed(mixing.prior_share, mixing.similarity_smoothing) for name in names)
        ranked = [sorted(x, key=x.__getitem__, reverse=True) for x in scores]
        if method == Method.LOCAL:
            return ranked
        measure, scale = (
            (self._by_keyphrases, mixing.keyphrase_coherence)
            if method == Method.KORE
            else (self._by_links, mixing.link_coherence)
        )
        for start in range(0, min(len(names), _MOST_NAMES_BY_GRAPH), _NAMES_IN_A_GRAPH):
            group = [
                edge_weights(_likely(x), mixing) for x in names[start : start + _NAMES_IN_A_GRAPH]
            ]
            mentions = group + [{entity: 1.0} for entity in known[:_NAMES_IN_A_GRAPH]]
            if len(mentions) == 1 or max(map(len, group)) == 1:
                choice = [max(x, key=x.__getitem__) for x in group]
            else:
                choice = Graph(mentions, lambda a, b: min(1, scale * measure(a, b))).solve()
            for entities, chosen in zip(ranked[start : start + len(group)], choice, strict=False):
                entities.sort(key=chosen.__ne__)
        return ranked
