import os
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeVar

from jorl._core.linking import DECIMALS, as_post, check_options, link_each, result_of, valid_posts
from jorl._core.post import Point, Post, as_points, checked_context, checked_point
from jorl._core.results import Alternative, Mention, Result
from jorl._core.s3.addresses import Source
from jorl._places.adaptation.summary import summarise
from jorl._places.context import anchors
from jorl._places.expectation import DETECTED, Expectation, Expectations
from jorl._places.loading import load_model
from jorl._places.model import Model
from jorl._places.pieces import decode_in_pieces
from jorl._places.pipeline import Decoded
from jorl._places.scope import Near, Scope, Within

if TYPE_CHECKING:
    from jorl._places.geocoding.geocoder import Geocoder

Frame = TypeVar("Frame")


class Linker:
    """Finds and links places. Make one with `Linker.load()`; threads may share it."""

    def __init__(self, model: Model) -> None:
        self._gazetteer = model.gazetteer
        self._model = model
        self._link_of = model.gazetteer.link
        self._calibration = model.calibration
        self._decoder = model.finder()
        self._scope = Scope(model.gazetteer)
        self._expectations = Expectations(model.lexicons)
        self._expected = DETECTED  # the decoder keeps it from one text to the next
        self._lock = threading.Lock()

    @classmethod
    def load(
        cls, model: Source | None = None, *, gazetteers: Source | Iterable[Source] = ()
    ) -> Self:
        """Open a model written by `jorl train`, one at an s3:// address, or the default one.

        `gazetteers` replaces the model's own: each is a file from `jorl gazetteer build`, a
        source that it reads, or "world" for the built-in one.
        """
        return cls(load_model(model, gazetteers))

    def link(
        self,
        text: str | Post,
        *,
        near: Near | None = None,
        within: Within | None = None,
        language: str | None = None,
        min_confidence: float = 0.0,
        alternatives: int = 0,
    ) -> Result:
        """Link one post; raise `PostError` if it is too long, or an option is unclear.

        `near` favours places close to a latitude and longitude, or to a place given by name or
        id, unless the post has its own point. `within` allows links only in an area, or in any of
        several: a country's code, a name, an id, or a box (west, south, east, north).
        `language` is a code such as "es"; without it, the language is told from the post.
        Mentions under `min_confidence` are left out. Each lists up to `alternatives` other rows.
        """
        return self._bound(near, within, language, min_confidence, alternatives)(as_post(text))

    def link_many(
        self,
        posts: Iterable[str | Post | Mapping[str, Any]],
        *,
        near: Near | None = None,
        within: Within | None = None,
        language: str | None = None,
        min_confidence: float = 0.0,
        alternatives: int = 0,
    ) -> Iterator[Result]:
        """Link posts lazily, one result each, in order. The options are those of `link`.

        A post is a string, a `Post`, or a mapping with the fields of one. A post
        that cannot be linked gives a result with an `error`, and the rest go on.
        """
        return link_each(posts, self._bound(near, within, language, min_confidence, alternatives))

    def link_frame(
        self,
        frame: Frame,
        text: str = "text",
        *,
        near: Near | None = None,
        within: Within | None = None,
        language: str | None = None,
        min_confidence: float = 0.0,
        alternatives: int = 0,
    ) -> Frame:
        """Link the column `text` of a pandas, Polars or Arrow table. The options are `link`'s.

        The result is a table of the same kind with a row for each mention: the post's own
        columns, then those of the command's CSV output.
        """
        from jorl._core.frames.linking import link_frame  # it needs an extra

        link = partial(
            self.link_many,
            near=near,
            within=within,
            language=language,
            min_confidence=min_confidence,
            alternatives=alternatives,
        )
        return link_frame(frame, text, link, is_entities=False)

    def geocode(
        self,
        text: str | Post,
        *,
        near: Near | None = None,
        within: Within | None = None,
        language: str | None = None,
        min_confidence: float = 0.0,
        alternatives: int = 0,
    ) -> Result:
        """Read a string that is a place, such as a profile's location or a cell of a place column.

        The result has one linked mention, for the most exact place that the string gives, or none.
        The options and errors are those of `link`.
        """
        check_options(min_confidence, alternatives)
        point, allowed, post = self._scope.point(near), self._scope.mask(within), as_post(text)
        expected = self._expectations.of_option(language) or self._expectations.of_tag(
            post.language
        )
        found = self._geocoder.geocode(
            str.__str__(post.text),
            self._points(post, point),
            allowed,
            expected,
            lambda: self._link(post, point, allowed, expected, 0, alternatives).mentions,
        )
        if found is None or found.confidence < min_confidence:
            return result_of(post, ())
        return result_of(post, [replace(found, alternatives=found.alternatives[:alternatives])])

    def adapted(self, posts: Iterable[str | Post | Mapping[str, Any]]) -> Self:
        """A new linker that has learned these posts' regions, senses and words, with no labels.

        It reads them once and keeps a bounded sample. A post that cannot be linked is passed over.
        An earlier adaptation is replaced.
        """
        # These bring in numpy, which linking starts sooner without.
        from jorl._places.adaptation.inference import adapted
        from jorl._places.adaptation.sampling import sample
        from jorl._places.adaptation.survey import check_adaptable, survey

        check_adaptable(self._model)
        sampled = sample(valid_posts(posts)).posts
        return type(self)(adapted(self._model, survey(self._model, sampled)))

    def learned(self) -> str:
        """What `adapted` learned, as `jorl adapt` prints it; nothing if it was never adapted."""
        return "\n".join(summarise(self._model).lines()) if self._model.adaptation else ""

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model, with its gazetteer, for `Linker.load` and `--model`."""
        self._model.save(Path(path))

    def __reduce__(self) -> tuple[type[Self], tuple[Model]]:
        return type(self), (self._model,)

    @cached_property
    def _geocoder(self) -> "Geocoder":
        from jorl._places.geocoding.geocoder import Geocoder  # linking starts sooner without it

        return Geocoder(self._model)

    def _bound(
        self,
        near: Near | None,
        within: Within | None,
        language: str | None,
        min_confidence: float,
        alternatives: int,
    ) -> Callable[[Post], Result]:
        """Check and resolve the options, and return what links a checked post with them."""
        check_options(min_confidence, alternatives)
        point, allowed = self._scope.point(near), self._scope.mask(within)
        named = self._expectations.of_option(language)
        return lambda post: self._link(post, point, allowed, named, min_confidence, alternatives)

    def _expect(self, expected: Expectation) -> None:
        """Set how the next texts are read. The caller holds the lock."""
        self._decoder.expect(*expected)
        self._expected = expected

    def _points(self, post: Post, near: Point | None) -> tuple[Point, ...]:
        """The points that a post's places are probably close to."""
        points = as_points(checked_point(post.near) or near)
        if post.context:
            texts = map(str.__str__, checked_context(post.context))
            with self._lock:
                self._expect(DETECTED)
                points += tuple(anchors(self._decoder, self._gazetteer, texts))
        return points

    def _link(
        self,
        post: Post,
        near: Point | None,
        allowed: bytes | None,
        expected: Expectation | None,
        min_confidence: float,
        alternatives: int,
    ) -> Result:
        text, points = post.text, self._points(post, near)
        if expected is None:
            expected = (
                DETECTED if post.language is None else self._expectations.of_tag(post.language)
            )
        with self._lock:
            if expected is not self._expected:
                self._expect(expected)
            # The kernel takes exact strings; numpy and pandas hand out subclasses.
            decoded = decode_in_pieces(
                self._decoder, self._gazetteer, str.__str__(text), points, allowed
            )
            return result_of(post, self._mentions(text, decoded, min_confidence, alternatives))

    def _mentions(
        self, text: str, decoded: Iterable[Decoded], min_confidence: float, alternatives: int
    ) -> list[Mention]:
        mentions = []
        for start, end, row, margin, rivals in decoded:
            confidence = is_place = self._calibration.span_probability(margin, row >= 0)
            link, prominence = None, 0
            if row >= 0:
                link, prominence = self._link_of(row), self._gazetteer.prominence(row)
                confidence *= self._calibration.link_probability(-max(rivals)[0], prominence)
            confidence = round(confidence, DECIMALS)
            if confidence >= min_confidence:
                others = (
                    self._rank(rivals, prominence, is_place, confidence, alternatives)
                    if alternatives
                    else ()
                )
                mentions.append(Mention(start, end, text[start:end], confidence, link, others))
        return mentions

    def _rank(
        self,
        rivals: list[tuple[float, int]],
        prominence: int,
        is_place: float,
        ceiling: float,
        count: int,
    ) -> tuple[Alternative, ...]:
        if not rivals:
            return ()
        ranked = sorted(rivals, key=lambda rival: -rival[0])
        probabilities = self._calibration.rival_probabilities(
            [score for score, _ in ranked], prominence
        )
        return tuple(
            Alternative(self._link_of(row), min(ceiling, round(is_place * probability, DECIMALS)))
            for (_, row), probability in zip(ranked, probabilities, strict=True)
            if row >= 0
        )[:count]


def bound_link(
    linker: Linker,
    *,
    near: Near | None = None,
    within: Within | None = None,
    language: str | None = None,
    min_confidence: float = 0.0,
    alternatives: int = 0,
) -> Callable[[object], Result]:
    """`linker.link` with these options, which are resolved once, before any post is read."""
    link = linker._bound(near, within, language, min_confidence, alternatives)
    return lambda post: link(as_post(post))


def bound_batch(linker: Linker, **options: Any) -> Callable[[Sequence[Post]], list[Result]]:
    """As `bound_link`, for a batch of posts that a reader has checked."""
    link = bound_link(linker, **options)
    return lambda posts: list(map(link, posts))
