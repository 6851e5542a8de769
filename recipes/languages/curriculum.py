"""What the weights of the other languages read in one epoch. Each epoch draws its copies afresh."""

import re
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import NamedTuple

from jorl._core.labels import LabeledPost, LinkLabel
from jorl._gazetteer.compiler import compile_gazetteer
from jorl._gazetteer.gazetteer import Gazetteer
from jorl._gazetteer.profile import Profile
from jorl._kernel.core import name_key
from jorl._places.training.editing import Edit, edited
from jorl._places.training.trainer import Example
from recipes.languages.corpora import SETS_WITH_GAPS, detokenized
from recipes.languages.folders import Folder
from recipes.languages.look_alikes import LookAlikes
from recipes.languages.styles import (
    in_other_case,
    with_capitals,
    with_hashtags,
    without_apostrophes,
)
from recipes.languages.swaps import Swaps
from recipes.languages.unlisted import Unlisted
from recipes.places.stories import has_place
from recipes.restyling import with_line_breaks

_WRITTEN_ROUNDS = 4  # the model-written posts are few, and the only ones about disasters
_PLACES_AN_EPOCH = 2500  # a language with few labels has more copies of each
_LOOK_ALIKES_AN_EPOCH = 3000  # tries
_UNLISTED_POSTS = 6000
_MIXED_POSTS = 2000
_SHOPS_NAMED_BY_WORDS = 400
_WORD = re.compile(r"[^\W\d_]{4,12}")


@dataclass(frozen=True)
class Shares:
    recased: float = 0.35
    hashtags: float = 0.2
    line_breaks: float = 0.05
    phrase: float = 0.2
    dateline: float = 0.15
    hidden: float = 0.06
    own_list: float = 0.06
    unlabeled: float = 0.35


class Lesson(NamedTuple):
    post: LabeledPost
    gazetteer: Gazetteer
    # It is read without its language's own features, as a language with no labels would be.
    as_if_unlabeled: bool = False


class Lessons:
    """One language's posts, and their copies."""

    def __init__(
        self,
        folder: Folder,
        posts: Sequence[LabeledPost],
        written: Sequence[LabeledPost],
        swaps: Swaps,
        look_alikes: LookAlikes,
        names: Container[str] | None,
    ) -> None:
        """`names` are the words to capitalise, for posts that are all in lower case."""
        self._grammar, self._swaps, self._names = folder.grammar, swaps, names
        self._look_alikes, self._shares = look_alikes, Shares()
        self._posts, self._written = posts, written
        self._with_places = list(filter(has_place, posts))
        self._own_list = _own_list([*posts, *written], Random(folder.code))

    def epoch(self, gazetteers: Sequence[Gazetteer], rng: Random) -> Iterator[Lesson]:
        """Only sound labels in an alphabet teach the features that all languages share alone."""
        is_alphabet = not {"han", "arabic"}.intersection(self._grammar["scripts"])
        for examples, is_sound in (
            (self._labeled(gazetteers[0], rng), self._grammar["code"] not in SETS_WITH_GAPS),
            (self._made(gazetteers, rng), True),
        ):
            for post, gazetteer in examples:
                may_teach = is_sound and is_alphabet and gazetteer is gazetteers[0]
                yield Lesson(post, gazetteer, may_teach and rng.random() < self._shares.unlabeled)

    def _labeled(self, world: Gazetteer, rng: Random) -> Iterator[Example]:
        for post in self._posts:
            yield detokenized(post) if rng.random() < 0.6 else post, world
            if rng.random() < (0.6 if has_place(post) or self._names else 0.25):
                yield self._restyled(post, rng, is_needed=True), world
            if rng.random() < self._shares.own_list * (3 if has_place(post) else 1):
                yield self._in_own_list(self._restyled(post, rng)), self._own_list

    def _made(self, gazetteers: Sequence[Gazetteer], rng: Random) -> Iterator[Example]:
        """`gazetteers` holds the built-in one, and then copies of it that hide rows."""
        world, *thinned = gazetteers
        for post in rng.choices(self._posts or self._written, k=_LOOK_ALIKES_AN_EPOCH):
            if copy := self._look_alikes.as_person(post, rng):
                yield self._restyled(copy, rng), world
            is_drawn = rng.random() < self._shares.phrase
            if is_drawn and (copy := self._look_alikes.as_phrase(post, rng)):
                yield self._restyled(copy, rng), world
            is_drawn = rng.random() < self._shares.dateline
            if is_drawn and (copy := self._swaps.with_dateline(post, rng)):
                yield self._restyled(copy, rng), world
        copies = [*self._written] * _WRITTEN_ROUNDS
        copies += rng.choices(self._with_places, k=_PLACES_AN_EPOCH) if self._with_places else ()
        for post in (*self._written, *(self._swaps.moved(x, rng) or x for x in copies)):
            is_hidden = rng.random() < self._shares.hidden
            yield self._restyled(post, rng), rng.choice(thinned) if is_hidden else world

    def _restyled(self, post: LabeledPost, rng: Random, is_needed: bool = False) -> LabeledPost:
        shares, post = self._shares, detokenized(post)
        if self._names is not None and post.text[:1].islower():
            post, is_needed = with_capitals(post, self._names), False
        if rng.random() < shares.hashtags * (1 + is_needed):
            post = with_hashtags(post, "_" if self._grammar["prefixes"] else "", rng)
        if rng.random() < shares.line_breaks:
            post = with_line_breaks(post, rng)
        if rng.random() < (0.8 if is_needed else shares.recased):
            post = in_other_case(post, rng)
            if self._grammar["has_apostrophe_suffixes"] and rng.random() < 0.5:
                post = without_apostrophes(post)
        return post

    def _in_own_list(self, post: LabeledPost) -> LabeledPost:
        def link(name: str) -> LinkLabel | None:
            is_listed = self._own_list.places.rows_named(name)
            return LinkLabel(point=(0, 0), within_km=100) if is_listed else None

        labels = (replace(x, link=link(post.text[x.start : x.end])) for x in post.labels)
        return replace(post, labels=tuple(labels))


def _own_list(posts: Sequence[LabeledPost], rng: Random) -> Gazetteer:
    """A user's list of one city: most labeled names, and shops that are named by everyday words."""
    labeled = sorted({x.text[y.start : y.end] for x in posts for y in x.labels if not y.ignore})
    words = sorted({word for post in posts for word in _WORD.findall(post.text) if word.islower()})
    names = rng.sample(labeled, len(labeled) * 2 // 3)
    names += map(str.title, rng.sample(words, min(len(words), _SHOPS_NAMED_BY_WORDS)))
    return compile_gazetteer(
        [
            Profile(
                str(number),
                name,
                rng.uniform(0, 0.2),
                rng.uniform(0, 0.2),
                rng.choice(("poi", "poi", "street", "neighbourhood", "station")),
                popularity=rng.random() if rng.random() < 0.4 else 0,
            )
            for number, name in enumerate({name_key(x): x for x in names}.values())
        ]
    )


@dataclass(frozen=True)
class Curriculum:
    lessons: list[Lessons]
    unlisted: Unlisted
    english: list[LabeledPost]  # with places, to put names of other scripts in
    gazetteers: list[Gazetteer]

    def epoch(self, rng: Random) -> Iterator[Lesson]:
        world = self.gazetteers[0]
        for lessons in self.lessons:
            yield from lessons.epoch(self.gazetteers, rng)
        yield from (Lesson(self.unlisted.post(rng), world) for _ in range(_UNLISTED_POSTS))
        for post in rng.choices(self.english, k=_MIXED_POSTS):
            label, name = rng.choice(post.labels), self.unlisted.name(rng)
            if " " not in name.text or "#" not in post.text[: label.start]:
                yield Lesson(edited(post, [Edit(label.start, label.end, *name)]), world)
