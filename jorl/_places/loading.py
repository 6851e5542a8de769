"""Resolves the `model`, `gazetteers` and `rules` that a caller names."""

import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from jorl._core.bundle import is_bundle
from jorl._core.errors import warn_user
from jorl._core.s3.addresses import MODELS, Source, fetched
from jorl._gazetteer.gazetteer import WORLD, Gazetteer
from jorl._places.model import Model
from jorl._places.rules.rule import row_ids


def load_model(
    model: Source | None,
    gazetteers: Source | Iterable[Source],
    encoding: str | None = None,
    rules: Source | None = None,
) -> Model:
    loaded = None if model is None else Model.unpack(fetched(model, MODELS), str(model))
    given = [gazetteers] if isinstance(gazetteers, str | os.PathLike) else gazetteers
    sources = list(dict.fromkeys(given))
    gazetteer = _gazetteer_of(sources, encoding) if sources else None
    if loaded is None:
        loaded = Model.load(gazetteer)
    elif gazetteer is not None:
        loaded = replace(loaded, gazetteer=gazetteer)
    if rules is not None:
        from jorl._places.rules.table import read_rules  # most runs start sooner without it

        loaded = loaded.with_rules(read_rules(Path(rules), loaded.gazetteer, encoding))
    if model is not None and gazetteer is not None:
        _warn_of_lost_rows(loaded)
    return loaded


def _warn_of_lost_rows(model: Model) -> None:
    ids = row_ids(model.rules)
    if lost := ids - model.gazetteer.rows_with_ids(ids).keys():
        names = [rule.text for rule in model.rules if rule.id in lost]
        warn_user(
            f"The gazetteer lacks the rows of {len(names):,} of the model's rules, such as that "
            f"for {names[0]!r}; those names are left unlinked."
        )


def _gazetteer_of(sources: list[Source], encoding: str | None) -> Gazetteer:
    if sources == [WORLD]:
        return Gazetteer.world()
    if len(sources) == 1 and is_bundle(Path(sources[0])):
        return Gazetteer.load(Path(sources[0]))
    return _merged(sources, Gazetteer.world(), encoding)


def _merged(sources: list[Source], world: Gazetteer, encoding: str | None) -> Gazetteer:
    # These bring in numpy, which alone would take a third of a cold start.
    from jorl._gazetteer.merging import merge_gazetteers, warn_of_shared_ids
    from jorl._gazetteer.sources.building import compile_source

    parts = [
        world if source == WORLD else compile_source(Path(source), encoding) for source in sources
    ]
    warn_of_shared_ids([part for part in parts if part is not world])
    return merge_gazetteers(parts, world)
