"""The last step of the default model, which makes it fast: `python -m recipes.places.speeding`."""

from collections.abc import Iterable
from dataclasses import replace
from math import floor, isfinite
from pathlib import Path

import numpy as np
import typer

from jorl._core.replacing import write_whole
from jorl._io.progress import note
from jorl._kernel.core import STEPS_A_UNIT
from jorl._places.model import DEFAULT_BUNDLE, Model
from jorl._places.training.trainer import dense_table, sparse_weights
from recipes import corpora
from recipes.places.build import with_wikipedia

_LOST_SHARE = 0.0005  # of the mentions, at each floor


def sped_up(model: Model, data: Path) -> Model:
    """With weights that fit 16 bits, and floors for pruning.

    These come from its own answers on its training texts, with two gazetteers, and no labels.
    """
    rounded = np.round(dense_table(model.weights) * STEPS_A_UNIT) / STEPS_A_UNIT
    model = replace(model, weights=sparse_weights(rounded.astype(np.float32)))
    merged = replace(model, gazetteer=with_wikipedia(data, model.gazetteer))
    floors = fit_floors([model, merged], _training_texts(data))
    note(f"Floors: {floors}")
    return replace(model, weights=replace(model.weights, floors=floors))


def fit_floors(models: Iterable[Model], texts: list[str]) -> list[float]:
    leads = [x for model in models for found in map(model.decoder().leads, texts) for x in found]
    unmatched, matched = (
        [by_tokens for is_matched, by_tokens, _ in leads if is_matched == wanted]
        for wanted in (False, True)
    )
    # A span with no row and a match differ in what their links can add, so the lower floor holds.
    segment = min(
        _floor([by_segment for is_matched, _, by_segment in leads if is_matched == wanted])
        for wanted in (False, True)
    )
    return [_floor(unmatched), _floor(matched), segment]


def _floor(leads: list[float]) -> float:
    return floor(float(np.quantile(list(filter(isfinite, leads)), _LOST_SHARE)))


def _training_texts(data: Path) -> list[str]:
    labeled = [
        data / "places" / "idrisi.train.jsonl",
        *sorted(data.glob("languages/*.train.jsonl")),
    ]
    posts = [*corpora.entity_posts(data), *(x for path in labeled for x in corpora.labeled(path))]
    return [*(post.text for post in posts), *corpora.texts_of(data, "crisislex", "wnut17")]


def main(data: Path) -> None:
    """Do this step alone, to the shipped model."""
    write_whole(DEFAULT_BUNDLE, sped_up(Model.load(), data).pack(with_gazetteer=False))


if __name__ == "__main__":
    typer.run(main)
