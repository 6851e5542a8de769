import os
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from enum import StrEnum
from functools import cached_property, partial
from pathlib import Path
from typing import Any, Self, TypeVar

from jorl._core import parcels
from jorl._core.bundle import part_fields, read_shipped
from jorl._core.errors import PostError
from jorl._core.linking import DECIMALS, as_post, check_options, link_each, result_of
from jorl._core.post import Post, checked_context, checked_names
from jorl._core.replacing import write_whole
from jorl._core.results import Alternative, Article, Mention, Result
from jorl._core.s3.addresses import KNOWLEDGE, Source, fetched
from jorl._entities.annotator import Annotation, Annotator
from jorl._entities.base import Arrays, KnowledgeBase
from jorl._entities.choices import DEFAULT_METHOD, Method, Step
from jorl._entities.recognisers import DEFAULT_RECOGNISERS
from jorl._entities.weights import Weights
from jorl._places.model import SHIPPED

Choice = TypeVar("Choice", bound=StrEnum)
Frame = TypeVar("Frame")

_SHIPPED = (*SHIPPED, DEFAULT_RECOGNISERS)


class EntityLinker:
    """Links named entities to Wikipedia. Make one with `EntityLinker.load(kb)`; threads may
    share it."""

    def __init__(
        self, annotator: Annotator, display_names: Mapping[str, str] | None = None
    ) -> None:
        self._annotator, self._weights = annotator, annotator.weights
        self._display_names = _by_handle(display_names)
        self._lock = threading.Lock()
        self._versions = tuple(read_shipped(path)[0] for path in _SHIPPED)

    @classmethod
    def load(
        cls,
        kb: Source,
        *,
        display_names: Mapping[str, str] | None = None,
        without: str | Iterable[str] = (),
        handles_are_people: bool = False,
    ) -> Self:
        """Open a knowledge base written by `jorl kb build`, or one at an s3:// address.

        `display_names` gives the names behind handles, where a post does not. `without` switches
        off steps of cleaning: "handles", "hashtags", "urls", "slashes", "retweets", "context".
        `handles_are_people` makes each handle a PERSON.
        """
        steps = {_choice(Step, x) for x in ([without] if isinstance(without, str) else without)}
        base = KnowledgeBase.unpack(fetched(kb, KNOWLEDGE), str(kb))
        return cls(
            Annotator(base, without=steps, handles_are_people=handles_are_people),
            display_names,
        )

    def link(
        self,
        text: str | Post,
        *,
        method: str = DEFAULT_METHOD,
        min_confidence: float = 0.0,
        alternatives: int = 0,
    ) -> Result[Article]:
        """Link one post; raise `PostError` if it is too long.

        `method` is "prior", "local", "graph" or "kore". Mentions under `min_confidence` are left
        out. Each lists up to `alternatives` other articles.
        """
        check_options(min_confidence, alternatives)
        return self._link(as_post(text), _choice(Method, method), min_confidence, alternatives)

    def link_many(
        self,
        posts: Iterable[str | Post | Mapping[str, Any]],
        *,
        method: str = DEFAULT_METHOD,
        min_confidence: float = 0.0,
        alternatives: int = 0,
    ) -> Iterator[Result[Article]]:
        """Link posts lazily, as `Linker.link_many` does. The options are those of `link`."""
        check_options(min_confidence, alternatives)
        chosen = _choice(Method, method)
        return link_each(posts, lambda x: self._link(x, chosen, min_confidence, alternatives))

    def link_frame(
        self,
        frame: Frame,
        text: str = "text",
        *,
        method: str = DEFAULT_METHOD,
        min_confidence: float = 0.0,
        alternatives: int = 0,
    ) -> Frame:
        """Link a table's column, as `Linker.link_frame` does. The options are those of `link`."""
        from jorl._core.frames.linking import link_frame  # it needs an extra

        link = partial(
            self.link_many, method=method, min_confidence=min_confidence, alternatives=alternatives
        )
        return link_frame(frame, text, link, "entities")

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the knowledge base, for `EntityLinker.load` and `--kb`. It holds no options."""
        write_whole(Path(path), self._annotator.base.arrays.pack())

    def __reduce__(self) -> tuple[Callable[..., "EntityLinker"], tuple[object, ...]]:
        annotator = self._annotator
        options = self._weights, tuple(sorted(annotator.without)), annotator.handles_are_people
        return self._unpickled, (self._parcel, self._versions, options, self._display_names)

    def __copy__(self) -> Self:
        return self._with_names(self._display_names)

    def __deepcopy__(self, _: object) -> Self:
        return self.__copy__()

    @cached_property
    def _parcel(self) -> parcels.Parcel:
        return parcels.Parcel.of({"knowledge": part_fields(self._annotator.base.arrays)})

    @classmethod
    def _unpickled(
        cls,
        parcel: parcels.Parcel,
        versions: tuple[str, ...],
        options: tuple[Weights, tuple[Step, ...], bool],
        display_names: dict[str, str],
    ) -> "EntityLinker":
        def load() -> EntityLinker:
            for path, version in zip(_SHIPPED, versions, strict=True):
                parcels.check_version(path.name, version, read_shipped(path)[0])
            weights, without, are_people = options
            base = KnowledgeBase.checked(Arrays(**parcel.parts()["knowledge"]), parcels.NAME)
            return cls(
                Annotator(base, weights=weights, without=without, handles_are_people=are_people)
            )

        key = parcel.key, versions, options
        return parcels.open_once(key, load)._with_names(display_names)

    def _with_names(self, display_names: dict[str, str]) -> Self:
        """A linker that shares this one's annotator, and so its lock."""
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), _display_names=display_names)
        return twin

    def _link(
        self, post: Post, method: Method, min_confidence: float, alternatives: int
    ) -> Result[Article]:
        own_names, text = _by_handle(post.display_names), str.__str__(post.text)
        context = list(map(str.__str__, checked_context(post.context)))
        plain = Post(text, near=post.near, context=context)
        with self._lock:
            annotations = self._annotator.annotate(
                plain, lambda x: own_names.get(x) or self._display_names.get(x), method
            )
        mentions = (self._mention(text, x, alternatives) for x in annotations)
        return result_of(post, (x for x in mentions if x and x.confidence >= min_confidence))

    def _mention(
        self, text: str, annotation: Annotation, alternatives: int
    ) -> Mention[Article] | None:
        """Make an annotation's mention, or None if it is only an alias and its link is weak."""
        start, end, found, entities = annotation[:4]
        ranked, ceiling = [], found.is_name
        for entity in entities[: 1 + alternatives]:
            ceiling = min(ceiling, self._annotator.confidence(annotation, entity))
            ranked.append(Alternative(self._annotator.article(entity), round(ceiling, DECIMALS)))
        stays = bool(found.spot.type or found.spot.place)
        least = 0 if found.spot.is_added else self._weights.nil_threshold
        if stays:  # then it is not called NIL while its link is likelier right than wrong
            least = min(least, found.is_name / 2)
        if ranked and ranked[0].confidence >= least:
            link, confidence, others = ranked[0].link, ranked[0].confidence, ranked[1:]
        elif stays:
            link, confidence, others = None, round(found.is_name, DECIMALS), ranked[:alternatives]
        else:
            return None
        type_ = self._annotator.type_of(found, entities[0] if link else None)
        return Mention(start, end, text[start:end], confidence, link, tuple(others), type_)


def _by_handle(names: Mapping[str, str] | None) -> dict[str, str]:
    return {
        x.lstrip("@").lower(): str.__str__(name) for x, name in (checked_names(names) or {}).items()
    }


def _choice(choices: type[Choice], name: str) -> Choice:
    try:
        return choices(str(name).lower())
    except ValueError:
        raise PostError(f"{str(name)[:30]!r} is none of {', '.join(choices)}") from None
