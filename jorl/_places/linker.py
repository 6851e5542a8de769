import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeVar

from jorl._core.linking import as_post, check_options, check_radius, result_of, valid_posts
from jorl._core.post import Post
from jorl._core.results import Mention, Result
from jorl._core.s3.addresses import Source
from jorl._places.adaptation.summary import summarise
from jorl._places.expectation import Expectations
from jorl._places.finding import Finding
from jorl._places.loading import load_model
from jorl._places.model import Model
from jorl._places.scope import Near, Scope, Within

if TYPE_CHECKING:
    from jorl._kernel.core import Extents
    from jorl._places.geocoding.geocoder import Geocoder
    from jorl._places.locating.located import Locating
    from jorl._places.locating.locator import Locator

Frame = TypeVar("Frame")


class Linker:
    """Finds and links places. Make one with `Linker.load()`; threads may share it."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._scope = Scope(model.gazetteer)
        self._expectations = Expectations(model.lexicons)
        self._plain = Finding(model, self._expectations)
        _ = model.finders  # a forked process then starts with the weights that it shares

    @classmethod
    def load(
        cls,
        model: Source | None = None,
        *,
        gazetteers: Source | Iterable[Source] = (),
        rules: Source | None = None,
    ) -> Self:
        """Open a model written by `jorl train`, one at an s3:// address, or the default one.

        `gazetteers` replaces the model's own: each is a file from `jorl gazetteer build`, a
        source that it reads, or "world" for the built-in one. `rules` is a CSV of `text,id`: that
        name always means that row or, with no id, is never a place. `save` keeps them.
        """
        return cls(load_model(model, gazetteers, rules=rules))

    def link(
        self,
        text: str | Post,
        *,
        near: Near | None = None,
        within: Within | None = None,
        language: str | None = None,
        min_confidence: float = 0.0,
        alternatives: int = 0,
        locate: bool = False,
        max_radius: float | None = None,
    ) -> Result:
        """Link one post; raise `PostError` if it is too long, or an option is unclear.

        `near` favours places close to a latitude and longitude, or to a place given by name or
        id, unless the post has its own point. `within` allows links only in an area, or in any of
        several: a country's code, a name, an id, or a box (west, south, east, north).
        `language` is a code such as "es"; without it, the language is told from the post.
        Mentions under `min_confidence` are left out. Each lists up to `alternatives` other rows.
        `locate` also gives the result a `location`: the one spot that the post is about, or None.
        A mention or a location whose radius is over `max_radius` km is left out.
        """
        finding = self._finding(near, within, language, min_confidence, alternatives)
        return self._with_steps(finding, locate, max_radius).of_post(as_post(text))

    def link_many(
        self,
        posts: Iterable[str | Post | Mapping[str, Any]],
        *,
        near: Near | None = None,
        within: Within | None = None,
        language: str | None = None,
        min_confidence: float = 0.0,
        alternatives: int = 0,
        locate: bool = False,
        max_radius: float | None = None,
    ) -> Iterator[Result]:
        """Link posts lazily, one result each, in order. The options are those of `link`.

        A post is a string, a `Post`, or a mapping with the fields of one. A post
        that cannot be linked gives a result with an `error`, and the rest go on. A list or an
        array is linked some hundreds of posts at a time, which is faster and lets threads scale.
        """
        finding = self._finding(near, within, language, min_confidence, alternatives)
        return self._with_steps(finding, locate, max_radius).of_many(posts)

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
        locate: bool = False,
        max_radius: float | None = None,
    ) -> Frame:
        """Link the column `text` of a pandas, Polars or Arrow table. The options are `link`'s.

        The result is a table of the same kind with a row for each mention: the post's own
        columns, then those of the command's CSV output. With `locate`, it has one row a post.
        """
        from jorl._core.frames.linking import link_frame  # it needs an extra

        finding = self._finding(near, within, language, min_confidence, alternatives)
        linking = self._with_steps(finding, locate, max_radius)
        find = finding.mentions if linking is finding else None
        return link_frame(frame, text, linking.of_many, "locations" if locate else "places", find)

    def geocode(
        self,
        text: str | Post,
        *,
        near: Near | None = None,
        within: Within | None = None,
        language: str | None = None,
        min_confidence: float = 0.0,
        alternatives: int = 0,
        locate: bool = False,
        max_radius: float | None = None,
    ) -> Result:
        """Read a string that is a place, such as a profile's location or a cell of a place column.

        The result has one linked mention, for the most exact place that the string gives, or none.
        The options and errors are those of `link`. With `locate`, that place is the location,
        unless the string tells an offset, a crossing or coordinates.
        """
        from jorl._places.geocoding.answers import is_within
        from jorl._places.rules.geocoding import geocode_by_rules

        check_radius(max_radius)
        finding = self._finding(near, within, language, min_confidence, alternatives)
        post = as_post(text)

        def read(string: str) -> Mention | None:
            return self._geocoder.geocode(
                string,
                finding.points(post.near, post.context),
                finding.allowed,
                finding.language or self._expectations.of_tag(post.language),
                lambda: replace(finding, min_confidence=0).of_post(post).mentions,
            )

        if self._model.rules:
            found = geocode_by_rules(finding, finding.inputs_of_post(post), read)
        else:
            found = read(str.__str__(post.text))
        kept = []
        if found and found.confidence >= min_confidence and is_within(found, max_radius):
            kept.append(replace(found, alternatives=found.alternatives[:alternatives]))
        result, steps = result_of(post, kept), self._with_steps(finding, locate, max_radius)
        if locate and not isinstance(steps, Finding):
            return steps.of_geocoded(post, result, found)
        return result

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

    @cached_property
    def _locator(self) -> "Locator":
        from jorl._places.locating.locator import Locator  # plain linking starts sooner without it

        return Locator(self._model.gazetteer, self._extents)

    @cached_property
    def _extents(self) -> "Extents":
        from jorl._places.locating.main_place import extents_of

        return extents_of(self._model.gazetteer)

    def _with_steps(
        self, finding: Finding, locate: bool, max_radius: float | None
    ) -> "Finding | Locating":
        """With the steps after linking, if any is asked for."""
        if not locate and max_radius is None:
            return finding
        from jorl._places.locating.located import Locating

        check_radius(max_radius)
        return Locating(finding, self._extents, self._locator if locate else None, max_radius)

    def _finding(
        self,
        near: Near | None = None,
        within: Within | None = None,
        language: str | None = None,
        min_confidence: float = 0.0,
        alternatives: int = 0,
    ) -> Finding:
        """Check and resolve the options."""
        check_options(min_confidence, alternatives)
        if near is within is language is None and not (min_confidence or alternatives):
            return self._plain
        return Finding(
            self._model,
            self._expectations,
            self._scope.point(near),
            self._scope.mask(within),
            self._expectations.of_option(language),
            min_confidence,
            alternatives,
        )


def bound_link(linker: Linker, **options: Any) -> Callable[[object], Result]:
    """`linker.link` with these options, which are resolved once, before any post is read."""
    linking = bound_batch(linker, **options)
    return lambda post: linking.of_post(as_post(post))


def bound_batch(
    linker: Linker, *, locate: bool = False, max_radius: float | None = None, **options: Any
) -> "Finding | Locating":
    """As `bound_link`, for a batch of posts that a reader has checked."""
    return linker._with_steps(linker._finding(**options), locate, max_radius)
