"""Runs a post through cleaning, recognition and disambiguation."""

from bisect import bisect_left
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from math import log1p
from operator import itemgetter
from typing import NamedTuple

from jorl._core.post import CONTEXT_POSTS, Post, checked_point
from jorl._core.results import Article, Link, Mention
from jorl._entities.added.matching import AddedNames
from jorl._entities.base import REDIRECT, KnowledgeBase, word_id
from jorl._entities.candidates import Candidates, Fit, Surroundings, probabilities
from jorl._entities.choices import Method, Step
from jorl._entities.cleaning import Cleaner, Word
from jorl._entities.entity_types import LOCATION, PERSON
from jorl._entities.locations import Locations
from jorl._entities.mention_types import MentionTypes
from jorl._entities.methods import Evidence, Ranker
from jorl._entities.places import PlaceModel, default_place_model
from jorl._entities.recognisers import Reading, Recogniser, Recognisers, Span
from jorl._entities.similarity import similarity
from jorl._entities.spotting import Spot, handle_spots, spots
from jorl._entities.weights import Weights, logistic

_CONTEXT_WORDS = 60  # on each side of a name, and of each other post
_CONTEXT_CHARACTERS = 1000
_BONUS_PER_WORD = 0.1  # "New York Times" beats an equally likely "New York"
_SURE_PLACE = 0.4  # a place informs the other names from this confidence
_LIKELY_PERSON, _CERTAIN_LOCATION = 0.5, 0.8
_PLACES_AROUND = 4
_TRUST_IN_A_LIST = 0.95  # that a name in a user's list is meant; chosen, not measured
_CACHED_ARTICLES = 30_000
_CACHED_WORDS = 20_000

NameOf = Callable[[str], str | None]
_Sense = tuple[list[int], Evidence, dict[int, Fit]]
_NO_SENSE: _Sense = ([], Evidence({}, {}), {})


class Analysis(NamedTuple):
    """All that is known of a post before any weight is applied."""

    words: list[Word]
    readings: dict[str, Reading]
    places: dict[Span, Mention]
    spots: list[Spot]
    place_spans: list[Span]  # in order


class Found(NamedTuple):
    spot: Spot
    key: str  # the same for each use of a name
    types: dict[str, float]  # the probability of each, were it linked to nothing
    is_name: float  # the probability that the span is a name
    stands_for: Spot | None = None  # the full name that it shortens


class Annotation(NamedTuple):
    start: int
    end: int
    found: Found
    entities: Sequence[int]  # the chosen one first
    evidence: Evidence
    fits: Mapping[int, Fit]


@dataclass
class Annotator:
    base: KnowledgeBase
    recognisers: Recognisers = field(default_factory=Recognisers.load)
    weights: Weights = field(default_factory=Weights.load)
    without: Collection[Step] = ()
    handles_are_people: bool = False
    place_model: PlaceModel = field(default_factory=default_place_model)

    def __post_init__(self) -> None:
        self.cleaner = Cleaner(self.recognisers.language, self.recognisers.places, self.without)
        self.recogniser, self._ranker = Recogniser(self.recognisers), Ranker(self.base)
        self.locations = Locations(self.base, self.place_model.lookup)
        self._candidates, self._types = (
            Candidates(self.base, self.locations),
            MentionTypes(self.base),
        )
        self._added = AddedNames(self.base)
        self._word_id = lru_cache(_CACHED_WORDS)(lambda text: word_id(self.base.word_key(text)))
        self.article = lru_cache(_CACHED_ARTICLES)(self._located_article)

    def annotate(self, post: Post, name_of: NameOf, method: Method) -> list[Annotation]:
        context = post.context[:CONTEXT_POSTS] if Step.CONTEXT not in self.without else ()
        texts = [text[:_CONTEXT_CHARACTERS] for text in context]
        analysis = self.analyse(replace(post, context=texts) if post.context else post, name_of)
        words, chosen = analysis.words, self._chosen(analysis)
        # A name means the same throughout its post. Its use that is most like a place decides.
        uses: dict[str, Found] = {}
        for found in chosen:
            if found.stands_for:
                continue
            if found.key not in uses or _as_place(found) > _as_place(uses[found.key]):
                uses[found.key] = found
        fits = {key: x for key, use in uses.items() if (x := self._fits(use, analysis, post))}
        senses: dict[str, _Sense] = {}
        if fits:
            others = [self.analyse(Post(text), name_of) for text in texts]
            posts = (words, *(other.words[:_CONTEXT_WORDS] for other in others))
            ids = [[self._word_id(word.text) for word in x] for x in posts]
            evidence = [self._evidence(uses[key].spot, x, ids) for key, x in fits.items()]
            known = self._known(others, fits) if method in (Method.GRAPH, Method.KORE) else []
            ranked = self._ranker.rank(method, evidence, known, self.weights.mixing)
            senses = dict(zip(fits, zip(ranked, evidence, fits.values(), strict=True), strict=True))
        annotations = []
        for found in chosen:
            start, end = offsets(words, found.spot)
            annotations.append(Annotation(start, end, found, *senses.get(found.key, _NO_SENSE)))
        return annotations

    def analyse(self, post: Post, name_of: NameOf) -> Analysis:
        # A listed handle stays one, whatever its display name.
        words = self.cleaner.clean(
            post.text, lambda x: None if x in self._added.handles else name_of(x)
        )
        readings, places = self.recogniser.read(words), self.place_model.places(post, words)
        proposed = list(spots(words, readings, places, self.base))
        return Analysis(words, readings, places, proposed, sorted(places))

    def confidence(self, annotation: Annotation, entity: int) -> float:
        """The probability that the span is a name, and that it means this entity."""
        if (annotation.found.stands_for or annotation.found.spot).is_added:
            return annotation.found.is_name * self._share(annotation.evidence, entity)
        features = self.link_features(annotation, entity)
        return annotation.found.is_name * logistic(self.weights.link, features)

    def link_features(self, annotation: Annotation, entity: int) -> tuple[float, ...]:
        found, evidence = annotation.found, annotation.evidence
        spot, types = found.stands_for or found.spot, found.types
        senses, is_phrase = spot.name.senses if spot.name else (), spot.span[1] - spot.span[0] > 1
        return (
            *(1, log1p(evidence.similarities[entity])),
            log1p(self.base.popularity(entity)) / 3,
            any(x.entity == entity and x.form <= REDIRECT for x in senses),
            is_phrase,
            # A lone surname is mostly some unknown person's, unless the post's words say whose.
            types[PERSON] * (not is_phrase) / (1 + evidence.similarities[entity]),
            *annotation.fits[entity],
        )

    def type_of(self, found: Found, entity: int | None) -> str:
        """A mention's type: that of its article, if it has one whose type is known."""
        is_by_rule = self.handles_are_people and not (found.spot.features or found.spot.is_added)
        if is_by_rule:
            return PERSON
        known = None if entity is None else self.locations.type_of(entity)
        return known or max(found.types, key=found.types.__getitem__)

    def _share(self, evidence: Evidence, entity: int) -> float:
        """Its share of the name's scores by prior and similarity."""
        mixing = self.weights.mixing
        scores = evidence.mixed(mixing.prior_share, mixing.similarity_smoothing)
        return scores[entity] / sum(scores.values())

    def _located_article(self, entity: int) -> Article:
        article, point = self.base.article(entity), self.locations.point(entity)
        return replace(article, lat=point[0], lon=point[1]) if point else article

    def _chosen(self, analysis: Analysis) -> list[Found]:
        """The likeliest spots that do not overlap, in text order."""
        (words, readings, places, proposed, _), weights, scored = analysis, self.weights, []
        for spot in proposed:
            (left, right), is_name = spot.span, logistic(weights.span, spot.features)
            if is_name >= weights.span_threshold or (spot.type and words[left].in_display_name):
                scored.append((-is_name - _BONUS_PER_WORD * (right - left), spot, is_name))
        likely = [(spot, is_name) for _, spot, is_name in sorted(scored)]
        chosen = _apart(words, likely)
        added = self._added.spots(words, [x for x, _ in chosen], places) if self.base.added else ()
        handles = handle_spots(words, self.base) if self.handles_are_people else ()
        if by_rule := [*((x, _TRUST_IN_A_LIST) for x in added), *((x, 1.0) for x in handles)]:
            chosen = _apart(words, by_rule + likely)
        found = []
        for spot, is_name in sorted(chosen, key=lambda x: x[0].span):
            own = words[slice(*spot.span)]
            key = "".join([self.base.word_key(x.text) for x in own])
            if spot.is_added:  # its other uses may be plain talk, or another's name
                key = f"{key} {[x.entity for x in spot.name.senses] if spot.name else ''}"
            found.append(Found(spot, key, self._types.shares(own, readings, spot), is_name))
        return _with_full_names(words, found)

    def _fits(self, found: Found, analysis: Analysis, post: Post) -> dict[int, Fit]:
        spot = found.spot
        if not (spot.name or spot.place):
            return {}
        around = Surroundings(_other_places(analysis, spot.span), checked_point(post.near))
        senses = spot.name.senses if spot.name else ()
        return self._candidates.fits(found.key, senses, found.types, spot.place, around)

    def _evidence(self, spot: Spot, fits: dict[int, Fit], posts: list[list[int]]) -> Evidence:
        (left, right), (own, *others) = spot.span, posts
        around = own[max(0, left - _CONTEXT_WORDS) : right + _CONTEXT_WORDS]
        positions: dict[int, list[int]] = {}
        for number, post in enumerate((around, *others)):
            # Posts get positions far apart, so that no keyphrase's cover spans two.
            for at, word in enumerate(post, 10 * _CONTEXT_WORDS * number):
                positions.setdefault(word, []).append(at)
        for word in own[left:right]:
            positions.pop(word, None)
        priors = probabilities(self.weights.candidate, fits)
        return Evidence(priors, {x: similarity(self.base.keyphrases(x), positions) for x in priors})

    def _known(self, others: list[Analysis], own_names: Collection[str]) -> list[int]:
        """The likeliest entity of each name that only the author's other posts hold."""
        fits = (
            self._fits(found, other, Post(""))
            for other in others
            for found in self._chosen(other)
            if not found.stands_for
            and found.key not in own_names
            and found.spot.span[1] <= _CONTEXT_WORDS
        )
        likeliest = (next(iter(probabilities(self.weights.candidate, x))) for x in fits if x)
        return list(dict.fromkeys(likeliest))


def offsets(words: Sequence[Word], spot: Spot) -> tuple[int, int]:
    return words[spot.span[0]].start, words[spot.span[1] - 1].end


def _apart(words: Sequence[Word], ranked: Iterable[tuple[Spot, float]]) -> list[tuple[Spot, float]]:
    """Each spot that overlaps no earlier one. A display name's words share their offsets."""
    kept, taken = [], set[int]()
    for spot, is_name in ranked:
        if taken.isdisjoint(starts := [word.start for word in words[slice(*spot.span)]]):
            taken.update(starts)
            kept.append((spot, is_name))
    return kept


def _with_full_names(words: Sequence[Word], found: list[Found]) -> list[Found]:
    """Gives a lone surname or given name the key of the one person whom the post names in full."""
    full: dict[str, dict[str, Found]] = {}
    for x in found:
        if x.spot.span[1] - x.spot.span[0] > 1 and x.types[PERSON] > _LIKELY_PERSON:
            for at in (x.spot.span[0], x.spot.span[1] - 1):
                full.setdefault(words[at].text.lower(), {})[x.key] = x
    for at, x in enumerate(found if full else ()):
        left, right = x.spot.span
        people = full.get(words[left].text.lower(), {})
        is_other = x.spot.is_added or x.types[LOCATION] >= _CERTAIN_LOCATION
        if right - left == 1 and len(people) == 1 and not is_other:
            (person,) = people.values()
            found[at] = person._replace(spot=x.spot, is_name=x.is_name, stands_for=person.spot)
    return found


def _as_place(found: Found) -> float:
    return found.spot.place.confidence if found.spot.place else 0


def _other_places(analysis: Analysis, span: Span) -> list[Link]:
    """The sure places closest to a span, apart from itself and its repeats."""
    places, spans = analysis.places, analysis.place_spans
    own = places[span].link if span in places else None
    # Places do not overlap, so their ends are in order too.
    first = bisect_left(spans, span[0] - _CONTEXT_WORDS, key=itemgetter(1))
    stop = bisect_left(spans, span[1] + _CONTEXT_WORDS, key=itemgetter(0))
    others = [
        (abs(left - span[0]), x.link)
        for left, right in spans[first:stop]
        if 0 <= span[0] - right < _CONTEXT_WORDS or 0 <= left - span[1] < _CONTEXT_WORDS
        if (x := places[left, right]).link and x.link is not own and x.confidence >= _SURE_PLACE
    ]
    return [link for _, link in sorted(others, key=lambda x: x[0])[:_PLACES_AROUND]]
