"""Everything that linking needs, and its place in a bundle."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from jorl._core import format_1, newest_specs, parcels
from jorl._core.arrays import Array
from jorl._core.bundle import (
    REINSTALL,
    checking_parts,
    pack_bundle,
    part_fields,
    read_bundle,
    read_shipped,
)
from jorl._core.errors import BundleError
from jorl._core.parcels import Parcel
from jorl._core.replacing import write_whole
from jorl._core.spec import Spec, check_spec
from jorl._gazetteer.gazetteer import WORLD_GAZETTEER, Gazetteer
from jorl._kernel.core import FeatureSet, InspectingDecoder, Rulebook, Tagger, Tokenizer, Weights
from jorl._languages.language import Language
from jorl._languages.lexicons import Lexicons
from jorl._places.adaptation.adaptation import Adaptation
from jorl._places.confidence import Calibration
from jorl._places.corrections import Corrections
from jorl._places.finders import Finder, Finders
from jorl._places.pipeline import Pipeline, PipelineDecoder
from jorl._places.rules.rule import Rule, compile_rules, from_part, latest, to_part

DEFAULT_BUNDLE = Path(__file__).parent.parent / "_data" / "default.jorl"
SHIPPED = (DEFAULT_BUNDLE, WORLD_GAZETTEER)
BEAM_WIDTH = 5


@dataclass(frozen=True, repr=False)
class SparseWeights:
    """The non-zero weights: uint32 slots and float32 values.

    `floors` are the three leads under which a span is pruned. They hold for these weights alone.
    """

    slots: Array = b""
    values: Array = b""
    floors: Sequence[float] | None = None

    def dense(self) -> Weights:
        return Weights(self.slots, self.values)

    @cached_property
    def shared(self) -> Weights:
        """One dense table for all decoders that only read it."""
        return Weights(self.slots, self.values, is_fixed=True)


@dataclass(frozen=True)
class Model:
    language: Language
    weights: SparseWeights
    calibration: Calibration
    gazetteer: Gazetteer
    pipeline: Pipeline | None = None  # if set, it decides in place of the weights
    features: Spec = field(default_factory=format_1.FEATURES.copy)  # that the weights are for
    lexicons: Lexicons | None = None  # without them, all is read as English
    adaptation: Adaptation | None = None
    rules: tuple[Rule, ...] = ()  # they overrule the finders, but not the other decoders
    corrections: Corrections | None = None

    def __post_init__(self) -> None:
        check_spec(self.features)

    @classmethod
    def load(cls, gazetteer: Gazetteer | None = None) -> Self:
        """The default weights, with this gazetteer or else the built-in one."""
        _, parts = read_shipped(DEFAULT_BUNDLE)
        with checking_parts(str(DEFAULT_BUNDLE), "model", REINSTALL):
            return cls._from_parts(parts, Gazetteer.world() if gazetteer is None else gazetteer)

    @classmethod
    def unpack(
        cls,
        source: Path | Array,
        name: str,
        remedy: str = "give a whole file written by `jorl train`",
    ) -> Self:
        parts = read_bundle(source, name, remedy)
        with checking_parts(name, "model", remedy):
            if parts.keys() - {"streets"} == {"gazetteer"}:
                raise BundleError(f"{name} is a gazetteer, not a model; give it with --gazetteer.")
            if "calibration" in parts and "gazetteer" not in parts:
                raise BundleError(f"{name} holds weights but no gazetteer; {remedy}.")
            return cls._from_parts(parts, Gazetteer.from_parts(parts))

    @classmethod
    def _from_parts(cls, parts: dict[str, Any], gazetteer: Gazetteer) -> Self:
        curves = dict(parts["calibration"])
        _, fame = _curve(0.0, curves.pop("fame", 0.0))
        model = cls(
            Language(**parts["language"]),
            SparseWeights(**parts["weights"]),
            Calibration(**{name: _curve(*curve) for name, curve in curves.items()}, fame=fame),
            gazetteer,
            Pipeline(**parts["pipeline"]) if "pipeline" in parts else None,
            parts.get("features", format_1.FEATURES),
            Lexicons(**parts["lexicons"]) if "lexicons" in parts else None,
            Adaptation.from_part(**parts["adaptation"]) if "adaptation" in parts else None,
            from_part(**parts["rules"]) if "rules" in parts else (),
            Corrections(**parts["corrections"]) if "corrections" in parts else None,
        )
        _ = model.finders  # a decoder's parts check their arrays
        return model

    def pack(self, *, with_gazetteer: bool = True) -> bytes:
        """The whole model. Only the default bundle goes without its gazetteer."""
        parts = self._parts()
        if not with_gazetteer:
            del parts["gazetteer"]
            parts.pop("streets", None)
        return pack_bundle(parts)

    def _parts(self) -> dict[str, Any]:
        parts = part_fields(self)
        features, rules = parts.pop("features"), parts.pop("rules")
        fields = {name: part_fields(part) for name, part in parts.items() if part is not None}
        if rules:
            fields["rules"] = to_part(rules)
        return {**fields, **self.gazetteer.parts(), "features": features}

    def save(self, path: Path) -> None:
        write_whole(path, self.pack())

    def __reduce__(self) -> tuple[Callable[[Parcel], "Model"], tuple[Parcel]]:
        return self._unpickled, (self._parcel,)

    def __copy__(self) -> Self:
        return self  # it never changes

    def __deepcopy__(self, _: object) -> Self:
        return self

    @cached_property
    def _parcel(self) -> Parcel:
        return Parcel.of(self._parts(), SHIPPED)

    @classmethod
    def _unpickled(cls, parcel: Parcel) -> "Model":
        def load() -> Model:
            with checking_parts(parcels.NAME, "model", parcels.REMEDY):
                parts = parcel.parts(SHIPPED)
                return cls._from_parts(parts, Gazetteer.from_parts(parts))

        return parcels.open_once(parcel.key, load)

    def untrained(self) -> Self:
        """A copy with the weights reset and the newest features, for training from scratch."""
        return type(self)(
            self.language,
            SparseWeights(),
            Calibration(),
            self.gazetteer,
            None,
            newest_specs.FEATURES,
            self.lexicons,
            rules=self.rules,
        )

    def with_rules(self, rules: Iterable[Rule]) -> Self:
        """A copy that has these too. They replace its own for the same names."""
        return replace(self, rules=latest((*self.rules, *rules)))

    def decoder(self, width: int = BEAM_WIDTH) -> InspectingDecoder:
        return self.decoder_with(self.weights.shared, width, self.weights.floors)

    def decoder_with(
        self, weights: Weights, width: int = BEAM_WIDTH, floors: Sequence[float] | None = None
    ) -> InspectingDecoder:
        """A decoder that scores with other weights, such as those being trained."""
        tokenizer, tagger = self.tokenizer(), Tagger(self.language.tagger)
        features = FeatureSet(self.features)
        priors = self.adaptation.priors if self.adaptation else None
        decoder = InspectingDecoder(
            tokenizer, tagger, features, weights, width, self.language.has_phrases, priors, floors
        )
        if self.corrections:
            decoder.correct(self.corrections.compiled)
        return decoder

    def tokenizer(self) -> Tokenizer:
        places, link = self.gazetteer.places, self.gazetteer.stored_link
        lexicons = None
        if self.lexicons is not None:
            lexicons = self.lexicons.compiled(places, lambda row: link(row).country)
        tokenizer = self.language.tokenizer(places, lexicons)
        if self.corrections:
            tokenizer.split_as_labeled(self.corrections.splits)
        return tokenizer

    @cached_property
    def finders(self) -> Finders:
        """Those that its linkers share."""
        return Finders(self.finder)

    def finder(self) -> Finder:
        decoder = self.decoder()
        if self.rules:
            decoder.obey(self._rulebook)
        return PipelineDecoder(self.pipeline, decoder, self.gazetteer) if self.pipeline else decoder

    @cached_property
    def _rulebook(self) -> Rulebook:
        return compile_rules(self.rules, self.gazetteer)


def _curve(intercept: float, slope: float) -> tuple[float, float]:
    if not math.isfinite(intercept + slope):
        raise ValueError("the calibration is malformed")
    return intercept, slope
