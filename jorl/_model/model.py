"""Everything that linking needs, and its place in a bundle."""

import math
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from jorl._bundle import read_bundle, write_bundle
from jorl._errors import BundleError
from jorl._gazetteer.gazetteer import Gazetteer
from jorl._kernel.core import Decoder, Tagger, Tokenizer, Vocabulary, Weights
from jorl._model.confidence import Calibration

DEFAULT_BUNDLE = Path(__file__).parent.parent / "_data" / "default.jorl"
BEAM_WIDTH = 5


@dataclass(frozen=True, repr=False)
class Language:
    """Word statistics and clusters, sorted by word hash, and the part-of-speech tagger."""

    words: bytes
    usages: bytes
    tagger: bytes

    def tokenizer(self, gazetteer: Gazetteer) -> Tokenizer:
        return Tokenizer(Vocabulary(self.words, self.usages, gazetteer.places))

    def decoder(self, gazetteer: Gazetteer, weights: Weights, width: int = BEAM_WIDTH) -> Decoder:
        return Decoder(self.tokenizer(gazetteer), Tagger(self.tagger), weights, width)


@dataclass(frozen=True, repr=False)
class SparseWeights:
    """The non-zero weights: uint32 slots and float32 values."""

    slots: bytes = b""
    values: bytes = b""

    def dense(self) -> Weights:
        return Weights(self.slots, self.values)

    @cached_property
    def shared(self) -> Weights:
        """One dense table for all decoders that only read it."""
        return self.dense()


@dataclass(frozen=True)
class Model:
    language: Language
    weights: SparseWeights
    calibration: Calibration
    gazetteer: Gazetteer

    @classmethod
    def load(cls, path: Path | None = None) -> Self:
        remedy = "give a whole file written by `jorl train`" if path else "reinstall jorl"
        path = path or DEFAULT_BUNDLE
        parts = read_bundle(path, remedy)
        try:
            curves = {name: _curve(*curve) for name, curve in parts["calibration"].items()}
            model = cls(
                Language(**parts["language"]),
                SparseWeights(**parts["weights"]),
                Calibration(**curves),
                Gazetteer(**parts["gazetteer"]),
            )
            model.decoder()  # its parts check their arrays
        except (KeyError, TypeError, ValueError, AttributeError, OverflowError):
            raise BundleError(f"{path} holds no usable model; {remedy}.") from None
        return model

    def save(self, path: Path) -> None:
        write_bundle(path, {name: _fields(part) for name, part in _fields(self).items()})

    def decoder(self, width: int = BEAM_WIDTH) -> Decoder:
        return self.language.decoder(self.gazetteer, self.weights.shared, width)


def _fields(part: Any) -> dict[str, Any]:
    return {field.name: getattr(part, field.name) for field in fields(part)}


def _curve(intercept: float, slope: float) -> tuple[float, float]:
    if not math.isfinite(intercept + slope):
        raise ValueError("the calibration is malformed")
    return intercept, slope
