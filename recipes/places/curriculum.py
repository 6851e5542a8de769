"""What the default model reads in one epoch. Each epoch draws its copies afresh."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from random import Random

from jorl._core.labels import NIL, Label, LabeledPost
from jorl._gazetteer.gazetteer import Gazetteer
from jorl._gazetteer.stacking import rows_of
from jorl._places.training.hiding import true_rows
from jorl._places.training.trainer import Example
from recipes.corpora import GENERAL_SETS, NameType, Slot, detokenized, name_type
from recipes.places.atlas import Atlas
from recipes.places.city_swaps import CitySwaps
from recipes.places.everyday import Everyday
from recipes.places.look_alikes import LookAlikes
from recipes.places.own_lists import OwnList
from recipes.places.stories import has_place, story
from recipes.places.wording import bound_place, in_a_row, listed_places, other_place
from recipes.places.world_swaps import WorldSwaps
from recipes.restyling import in_other_case, with_hashtag, with_line_breaks


@dataclass(frozen=True)
class Shares:
    """The probability that a post gets each kind of copy, beside itself."""

    recased: float = 0.5
    moved: float = 0.6
    moved_general: int = 3  # a count: general posts with places are few
    site: float = 0.2
    city: float = 0.3
    own_list: float = 0.05
    hashtag: float = 0.15
    copy_recased: float = 0.35
    check_in: float = 0.5
    added_town: float = 0.12
    everyday_town: float = 0.04
    look_alike: float = 0.4
    named_again: float = 0.25  # of the names that are no places: the post, as it is
    everyday: float = 0.2
    named_twice: float = 0.15
    chat: float = 0.4
    world_chat: float = 0.08
    bound: float = 0.25
    other_name: float = 0.2
    beside_other_area: float = 0.1
    listed: float = 0.15
    beside_namesake: float = 0.06
    area_hashtag: float = 0.05
    story: float = 0.3
    line_breaks: float = 0.1
    # The shares of posts that are read with another gazetteer than the built-in one.
    hidden: float = 0.08
    hidden_in_story: float = 0.25
    merged: float = 0.25


@dataclass(frozen=True)
class Curriculum:
    atlas: Atlas
    # The one at `row % len(thinned)` hides that row.
    thinned: list[Gazetteer]
    merged: Gazetteer  # with a million places from Wikipedia
    world_swaps: WorldSwaps
    cities: list[CitySwaps]
    own_lists: list[OwnList]
    look_alikes: LookAlikes
    everyday: Everyday
    check_ins: list[LabeledPost]
    silver: list[LabeledPost]  # raw tweets that a teacher labeled
    shares: Shares = Shares()

    def epoch(self, posts: list[LabeledPost], slots: list[Slot], rng: Random) -> Iterator[Example]:
        shares = self.shares
        with_places = list(filter(has_place, posts))
        for post in posts:
            is_general = post.group in GENERAL_SETS
            if is_general and rng.random() < 0.7:
                post = detokenized(post)
            yield self._in_world(post, rng)
            if not is_general:  # once more, or the copies would drown the only real links
                yield post, self.atlas.world
            if rng.random() < shares.recased:
                yield self._in_world(in_other_case(post, rng), rng)
            rounds = shares.moved_general if is_general and has_place(post) else 1
            for _ in range(rounds):
                yield from self._copies(post, rng)
            if rng.random() < shares.chat:
                city = rng.choice(self.cities)
                chat = city.chat(rng)
                yield in_other_case(chat, rng) if rng.random() < 0.7 else chat, city.gazetteer
            if rng.random() < shares.world_chat:
                chat = self.world_swaps.chat(rng)
                yield self._in_world(in_other_case(chat, rng) if rng.random() < 0.7 else chat, rng)
            if rng.random() < shares.everyday:
                yield self._restyled_in_world(self.everyday.post(rng), rng)
            if is_general and has_place(post):
                yield self._restyled_in_world(post, rng)
            if is_general:
                yield from self._with_added_places(post, rng)
            yield from (
                self._restyled_in_world(x, rng) for x in self._with_namesakes(post, rng) if x
            )
        for _ in range(round(shares.story * len(with_places))):
            yield self._story(with_places, rng)
        for _ in range(round(shares.beside_other_area * len(with_places))):
            first, second = map(detokenized, rng.sample(with_places, 2))
            if copy := self.world_swaps.beside_other_area(first, second, rng):
                yield self._restyled_in_world(copy, rng)
        for slot in slots:
            if rng.random() < shares.look_alike:
                yield self._restyled_in_world(detokenized(self.look_alikes.filled(slot, rng)), rng)
            if rng.random() < shares.named_again:
                yield self._restyled_in_world(detokenized(slot.post), rng)
        people = [slot for slot in slots if name_type(slot.name) == NameType.PERSON]
        for _ in range(round(shares.named_twice * len(people))):
            twice = self.look_alikes.named_twice(rng.choice(people), rng.choice(people), rng)
            yield self._in_world(detokenized(in_a_row(twice, rng)), rng)
        for post in self.check_ins:
            if rng.random() < shares.check_in:
                yield self._restyled(post, rng), self.atlas.world
        for post in self.silver:
            yield from ((x, self.atlas.world) for x in (post, in_other_case(post, rng)))

    def link_tests(self, posts: list[LabeledPost], rng: Random) -> Iterator[Example]:
        """Copies of the posts that name other places, some with a true row hidden."""
        with_places = list(filter(has_place, posts))
        for post in with_places:
            copies = [self.world_swaps.moved(post, rng), *self._with_namesakes(post, rng)]
            examples = [self._in_world(x, rng) for x in copies if x]
            examples.append(self._story(with_places, rng))
            yield from ((replace(x, linked=True), gazetteer) for x, gazetteer in examples)

    def _story(self, posts: list[LabeledPost], rng: Random) -> Example:
        told = [detokenized(x) for x in rng.sample(posts, rng.choice((2, 2, 3, 4, 6, 8)))]
        post = self._restyled(story(self.atlas, told, rng), rng)
        return self._in_world(post, rng, self.shares.hidden_in_story)

    def _with_namesakes(self, post: LabeledPost, rng: Random) -> Iterator[LabeledPost | None]:
        """Copies in which the wording, or where the post was written, must choose the row."""
        swaps, shares = self.world_swaps, self.shares
        # A place that is added to a post reads less naturally than one that replaces another.
        scale = 1 if has_place(post) else 0.25
        for share, draw_run in (
            (shares.bound, bound_place),
            (shares.listed, listed_places),
            (shares.other_name, other_place),
        ):
            if rng.random() < 2 * scale * share and (run := draw_run(self.atlas, rng)):
                yield swaps.filled(post, run, rng)
        if rng.random() < 2 * scale * shares.beside_namesake:
            yield swaps.beside_namesake(post, rng)
        if rng.random() < 2 * scale * shares.area_hashtag:
            yield swaps.with_area_hashtag(post, rng)

    def _with_added_places(self, post: LabeledPost, rng: Random) -> Iterator[Example]:
        """Everyday chat seldom names a place, so give it some."""
        swaps, shares = self.world_swaps, self.shares
        if rng.random() < shares.everyday_town and (
            copy := swaps.with_town(post, rng, everyday=True)
        ):
            yield copy, self.atlas.world
        if rng.random() < shares.added_town and (
            copy := swaps.with_town(post, rng, everyday=False)
        ):
            yield self._restyled_in_world(swaps.with_site(copy, rng) or copy, rng)
            yield from self._copies(copy, rng)

    def _copies(self, post: LabeledPost, rng: Random) -> Iterator[Example]:
        shares = self.shares
        if rng.random() < shares.city:
            city = rng.choice(self.cities)
            yield self._restyled(city.moved(post, rng), rng), city.gazetteer
        if rng.random() < shares.own_list:
            own = rng.choice(self.own_lists)
            listed = self.world_swaps.filled(post, own.name(rng), rng) or own.relabeled(post)
            yield self._restyled(listed, rng), own.gazetteer
        if not has_place(post):
            if rng.random() < shares.hashtag:
                yield self._in_world(with_hashtag(post, rng), rng)
            return
        if rng.random() < shares.moved:
            yield self._restyled_in_world(self.world_swaps.moved(post, rng), rng)
        if rng.random() < shares.site and (copy := self.world_swaps.with_site(post, rng)):
            yield self._restyled_in_world(copy, rng)

    def _restyled(self, post: LabeledPost, rng: Random) -> LabeledPost:
        if rng.random() < self.shares.hashtag:
            post = with_hashtag(post, rng)
        if rng.random() < self.shares.line_breaks:
            post = with_line_breaks(post, rng)
        return in_other_case(post, rng) if rng.random() < self.shares.copy_recased else post

    def _restyled_in_world(self, post: LabeledPost, rng: Random) -> Example:
        return self._in_world(self._restyled(post, rng), rng)

    def _in_world(self, post: LabeledPost, rng: Random, hidden: float | None = None) -> Example:
        """The post with the built-in gazetteer: as it is, with more rows, or without a true one."""
        draw = rng.random()
        if draw < (hidden or self.shares.hidden) and (
            rows := list(true_rows(self.atlas.world, [post]))
        ):
            return post, self.thinned[rng.choice(rows)[0] % len(self.thinned)]
        if draw < 1 - self.shares.merged:
            return post, self.atlas.world
        return replace(
            post, labels=tuple(self._for_merged(post, x) for x in post.labels)
        ), self.merged

    def _for_merged(self, post: LabeledPost, label: Label) -> Label:
        """A name that has only unranked rows, such as "Main Street", is likely none of them."""
        rows = self.merged.places.rows_named(post.text[label.start : label.end])
        is_unranked = rows and rows_of(self.merged)["prominence"][rows[0][0]] == 0
        return replace(label, link=NIL) if is_unranked and label.link is None else label
