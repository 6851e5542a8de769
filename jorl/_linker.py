import threading
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Self

from jorl._errors import PostError
from jorl._loading import Source, load_model
from jorl._model.context import anchors
from jorl._model.model import Model
from jorl._posts.post import (
    Point,
    Post,
    as_points,
    check_text,
    checked_context,
    checked_point,
    post_from_fields,
)
from jorl._results import Alternative, Mention, Result

_DECIMALS = 3


class Linker:
    """Finds and links places. Make one with `Linker.load()`; threads may share it."""

    def __init__(self, model: Model) -> None:
        self._gazetteer = model.gazetteer
        self._link_of = model.gazetteer.link
        self._calibration = model.calibration
        self._decoder = model.finder()
        self._lock = threading.Lock()

    @classmethod
    def load(
        cls, model: Source | None = None, *, gazetteers: Source | Iterable[Source] = ()
    ) -> Self:
        """Open a model written by `jorl train`, or the default one.

        `gazetteers` replaces the model's own: each is a file from `jorl gazetteer build`, a
        source that it reads, or "world" for the built-in one.
        """
        return cls(load_model(model, gazetteers))

    def link(
        self,
        text: str | Post,
        *,
        near: Point | None = None,
        min_confidence: float = 0.0,
        alternatives: int = 0,
    ) -> Result:
        """Link one post; raise `PostError` if it is too long.

        `near` favours places close to a latitude and longitude, unless the post has its own.
        Mentions under `min_confidence` are left out. Each lists up to `alternatives` other rows.
        """
        _check_options(min_confidence, alternatives)
        return self._link(_as_post(text), checked_point(near), min_confidence, alternatives)

    def link_many(
        self,
        posts: Iterable[str | Post | Mapping[str, Any]],
        *,
        near: Point | None = None,
        min_confidence: float = 0.0,
        alternatives: int = 0,
    ) -> Iterator[Result]:
        """Link posts lazily, one result each, in order. The options are those of `link`.

        A post is a string, a `Post`, or a mapping with the fields of one. A post
        that cannot be linked gives a result with an `error`, and the rest go on.
        """
        if isinstance(posts, str | Mapping):
            raise PostError("link_many takes a list of posts; use link for one")
        _check_options(min_confidence, alternatives)
        near = checked_point(near)
        return (self._link_or_refuse(post, near, min_confidence, alternatives) for post in posts)

    def _link_or_refuse(
        self, given: Any, near: Point | None, min_confidence: float, alternatives: int
    ) -> Result:
        try:
            return self._link(_as_post(given), near, min_confidence, alternatives)
        except PostError as error:
            return _refusal(given, error)

    def _link(
        self, post: Post, near: Point | None, min_confidence: float, alternatives: int
    ) -> Result:
        text = post.text
        check_text(text)
        points = as_points(checked_point(post.near) or near)
        with self._lock:
            if post.context:
                texts = map(str.__str__, checked_context(post.context))
                points += tuple(anchors(self._decoder, self._gazetteer, texts))
            # The kernel takes exact strings; numpy and pandas hand out subclasses.
            decoded = self._decoder.decode(str.__str__(text), points)
        mentions = []
        for start, end, row, margin, rivals in decoded:
            confidence = is_place = self._calibration.span_probability(margin, row >= 0)
            link = None
            if row >= 0:
                link = self._link_of(row)
                confidence *= self._calibration.link_probability(-max(rivals)[0])
            confidence = round(confidence, _DECIMALS)
            if confidence >= min_confidence:
                others = (
                    self._rank(rivals, is_place, confidence, alternatives) if alternatives else ()
                )
                mentions.append(Mention(start, end, text[start:end], confidence, link, others))
        return Result(post.id, text, tuple(mentions))

    def _rank(
        self, rivals: list[tuple[float, int]], is_place: float, ceiling: float, count: int
    ) -> tuple[Alternative, ...]:
        if not rivals:
            return ()
        ranked = sorted(rivals, key=lambda rival: -rival[0])
        chances = self._calibration.rival_probabilities([score for score, _ in ranked])
        return tuple(
            Alternative(self._link_of(row), min(ceiling, round(is_place * chance, _DECIMALS)))
            for (_, row), chance in zip(ranked, chances, strict=True)
            if row >= 0
        )[:count]


def _as_post(given: Any) -> Post:
    if isinstance(given, Post):
        return given
    return post_from_fields(given) if isinstance(given, Mapping) else Post(given)


def _refusal(given: Any, error: PostError) -> Result:
    if isinstance(given, Mapping):
        id_, text = given.get("id"), given.get("text")
    else:
        id_, text = (given.id, given.text) if isinstance(given, Post) else (None, given)
    return Result(
        None if id_ is None else str(id_), text if isinstance(text, str) else "", (), str(error)
    )


def _check_options(min_confidence: float, alternatives: int) -> None:
    if not 0 <= min_confidence <= 1:
        raise PostError("the minimum confidence must be between 0 and 1")
    if alternatives < 0:
        raise PostError("the number of alternatives cannot be negative")
