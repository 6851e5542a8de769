"""What `nlp.add_pipe("jorl")` makes.

spaCy imports this for every pipeline, used or not, so no model is read before the first document.
"""

import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, Self

from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc, Span
from spacy.util import minibatch

from jorl._core.errors import JorlError, PostError
from jorl._core.linking import check_options, check_radius
from jorl._core.results import Result
from jorl._places.linker import Linker
from jorl._places.model import Model
from jorl._spacy.spans import location_of, mention_of, set_ents, set_spans

_MODEL_FILE = "model.jorl"

Span.set_extension("jorl", getter=mention_of, force=True)


def _add_location_extension() -> None:
    """Only when asked for, and again in each worker: other pipelines may use the name."""
    if not Doc.has_extension("location"):
        Doc.set_extension("location", getter=location_of)
    elif Doc.get_extension("location")[2] is not location_of:
        raise JorlError("doc._.location is taken; call Doc.remove_extension to free it for jorl.")


class PlaceLinker(Pipe):  # type: ignore[misc]
    def __init__(
        self,
        name: str,
        spans_key: str,
        annotate_ents: bool,
        model: str | None,
        gazetteers: Sequence[str],
        rules: str | None,
        options: dict[str, Any],
    ) -> None:
        self.name, self._key, self._annotates_ents = name, spans_key, annotate_ents
        self._model, self._gazetteers, self._options = model, gazetteers, options
        self._rules = rules
        self._linker: Linker | None = None
        self._is_built_in = model is None and rules is None and not gazetteers

    @property
    def linker(self) -> Linker:
        """Loaded late: a saved pipeline brings its own, and the files named may be gone."""
        if self._linker is None:
            self._linker = Linker.load(self._model, gazetteers=self._gazetteers, rules=self._rules)
        return self._linker

    @linker.setter
    def linker(self, linker: Linker) -> None:
        self._linker, self._is_built_in = linker, False

    def __call__(self, doc: Doc) -> Doc:
        return self._annotated(doc, self.linker.link(doc.text, **self._options))

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 1000) -> Iterator[Doc]:
        for docs in minibatch(stream, batch_size):
            results = self.linker.link_many([doc.text for doc in docs], **self._options)
            for doc, result in zip(docs, results, strict=True):
                try:
                    yield self._annotated(doc, result)
                except PostError as error:
                    self.get_error_handler()(self.name, self, [doc], error)

    def _annotated(self, doc: Doc, result: Result) -> Doc:
        if result.error:
            raise PostError(result.error)
        if self._options["locate"]:
            _add_location_extension()
        set_spans(doc, self._key, result)
        if self._annotates_ents:
            set_ents(doc, self._key)
        return doc

    def to_disk(self, path: str | os.PathLike[str], *, exclude: Iterable[str] = ()) -> None:
        Path(path).mkdir(parents=True, exist_ok=True)
        if self._is_built_in:
            Path(path, _MODEL_FILE).unlink(missing_ok=True)  # that of a pipeline saved here before
        else:
            self.linker.save(Path(path, _MODEL_FILE))

    def from_disk(self, path: str | os.PathLike[str], *, exclude: Iterable[str] = ()) -> Self:
        if (file := Path(path, _MODEL_FILE)).exists():
            self.linker = Linker.load(file)
        return self

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return b"" if self._is_built_in else self.linker._model.pack()

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        if data:
            self.linker = Linker(Model.unpack(data, f"The model of the {self.name} component"))
        return self


@Language.factory(  # type: ignore[untyped-decorator]
    "jorl",
    assigns=["doc.spans", "span._.jorl"],
    default_config={
        "spans_key": "jorl",
        "annotate_ents": False,
        "model": None,
        "gazetteers": [],
        "near": None,
        "within": None,
        "language": None,
        "min_confidence": 0.0,
        "alternatives": 0,
        "locate": False,
        "max_radius": None,
        "rules": None,
    },
)
def make_component(
    nlp: Language,
    name: str,
    spans_key: str,
    annotate_ents: bool,
    model: str | None,
    gazetteers: str | list[str],
    near: Any,
    within: Any,
    language: str | None,
    min_confidence: float,
    alternatives: int,
    locate: bool,
    max_radius: Any,
    rules: str | None,
) -> PlaceLinker:
    check_options(min_confidence, alternatives)
    if locate:
        _add_location_extension()
    check_radius(max_radius)
    options = {
        "near": near,
        "within": within,
        "language": language,
        "min_confidence": min_confidence,
        "alternatives": alternatives,
        "locate": locate,
        "max_radius": max_radius,
    }
    return PlaceLinker(name, spans_key, annotate_ents, model, gazetteers, rules, options)
