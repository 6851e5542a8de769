"""The thresholds and mixing weights, which `recipes.entities.tuning` writes."""

from collections.abc import Sequence
from dataclasses import dataclass
from operator import mul
from typing import Self

from jorl._core.bundle import bundle_version
from jorl._core.errors import BundleError
from jorl._core.package_data import data_file
from jorl._entities.candidates import Fit
from jorl._entities.methods import Mixing
from jorl._entities.recognisers import DEFAULT_RECOGNISERS
from jorl._entities.spotting import SPAN_FEATURES
from jorl._kernel.core import sigmoid

# What speaks for or against a name's link, in the order of `Annotator.link_features`.
LINK_FEATURES = (
    "bias",
    "similarity",
    "popularity",
    "is_title",
    "several_words",
    "one_word_person",
    *Fit._fields,
)
# The features of each table of weights.
TABLES = {"span": SPAN_FEATURES, "candidate": Fit._fields, "link": LINK_FEATURES}


@dataclass(frozen=True)
class Weights:
    span: tuple[float, ...]  # logistic: that a span is a name
    candidate: tuple[float, ...]  # a softmax: which article it means, before words and coherence
    link: tuple[float, ...]  # logistic: that a name's link is right
    span_threshold: float
    nil_threshold: float  # the confidence under which a name is left unlinked
    mixing: Mixing

    @classmethod
    def load(cls) -> Self:
        fields = data_file("_data/entities.toml")
        # The weights mix the scores of one set of CRFs, and mean nothing beside another.
        if fields["recognisers"] != bundle_version(DEFAULT_RECOGNISERS) or any(
            {*fields.get(table, ())} != {*names} for table, names in TABLES.items()
        ):
            raise BundleError(
                "entities.toml was tuned for other recognisers or features; reinstall jorl, or "
                "run `make recognisers`."
            )
        span, candidate, link = (
            tuple(fields[table][name] for name in names) for table, names in TABLES.items()
        )
        return cls(
            span,
            candidate,
            link,
            fields["span_threshold"],
            fields["nil_threshold"],
            Mixing(**fields["mixing"]),
        )


def logistic(weights: Sequence[float], features: Sequence[float]) -> float:
    return sigmoid(sum(map(mul, weights, features)))
