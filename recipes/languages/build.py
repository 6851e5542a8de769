"""Adds the other languages to an English model. Its English weights stay as they are."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from random import Random

import numpy as np

from jorl._core import newest_specs
from jorl._core.labels import LabeledPost
from jorl._gazetteer.profile import Profile
from jorl._io.progress import note
from jorl._kernel.core import VIEW_SLOTS, WITH_FOREIGN_WEIGHTS
from jorl._languages.lexicons import ENGLISH
from jorl._places.model import Model, SparseWeights
from jorl._places.training.hiding import without_rows
from jorl._places.training.trainer import Settings, Trainer, dense_table, sparse_weights
from recipes.corpora import labeled
from recipes.languages.corpora import training_posts, written_posts
from recipes.languages.curriculum import Curriculum, Lessons
from recipes.languages.folders import Folder, plain, read_folders
from recipes.languages.frequencies import word_zipfs
from recipes.languages.lexicons import build_lexicons
from recipes.languages.look_alikes import LookAlikes
from recipes.languages.name_levels import NameLevels
from recipes.languages.names import Names
from recipes.languages.swaps import Swaps
from recipes.languages.unlisted import Unlisted
from recipes.parallel import in_parallel
from recipes.places.stories import has_place

EPOCHS = 7
RUNS = 4  # whose weights are averaged
SETTINGS = Settings(dropout=0.4, false_cost=70, missed_cost=95)
ENGLISH_SLOTS = 2 * VIEW_SLOTS
_LEAST_WEIGHT = 2  # smaller ones are most of all, and change no score
_THINNED_GAZETTEERS = 4

Posts = dict[str, list[LabeledPost]]


def with_languages(
    model: Model, data: Path, profiles: list[Profile], subwords: Path, seed: int
) -> Model:
    folders = read_folders()
    posts = {x.code: training_posts(data, x, model.gazetteer) for x in folders}
    note("Listing each language's words")
    levels = name_levels(model, folders, posts, subwords)
    start = starting_model(replace(model, lexicons=build_lexicons(folders, levels.of)))
    curriculum = build_curriculum(start, data, profiles, folders, posts, levels)
    note(f"Training {RUNS} models of {EPOCHS} epochs")
    runs = in_parallel([partial(trained, start, curriculum, RUNS * seed + x) for x in range(RUNS)])
    return averaged(start, [weights for weights, _ in runs])


def name_levels(model: Model, folders: list[Folder], posts: Posts, subwords: Path) -> NameLevels:
    texts = ((x, [post.text for post in posts[x.code]]) for x in folders)
    return NameLevels(model.language, model.gazetteer, subwords, texts)


def starting_model(model: Model) -> Model:
    table = dense_table(model.weights)
    table[ENGLISH_SLOTS:] = 0
    language = replace(model.language, spec=newest_specs.LANGUAGE)
    return replace(
        model, language=language, weights=sparse_weights(table), features=newest_specs.FEATURES
    )


def averaged(start: Model, runs: Sequence[SparseWeights]) -> Model:
    table = dense_table(start.weights)
    mean = np.mean([dense_table(weights)[ENGLISH_SLOTS:] for weights in runs], axis=0)
    table[ENGLISH_SLOTS:] = np.where(np.abs(mean) < _LEAST_WEIGHT, 0, mean)
    return replace(start, weights=sparse_weights(table))


def build_curriculum(
    start: Model,
    data: Path,
    profiles: list[Profile],
    folders: list[Folder],
    posts: Posts,
    levels: NameLevels,
) -> Curriculum:
    world, lessons = start.gazetteer, []
    for folder in folders:
        own, written = posts[folder.code], written_posts(folder)
        if folder.code != ENGLISH and (own or written):
            names = _names_in(own or written, folder, levels)
            places = Names(folder, profiles, world)
            copiers = Swaps(folder, places), LookAlikes(folder, places, names)
            is_lower_case = sum(x.text.islower() for x in own) > 0.9 * len(own)
            lessons.append(
                Lessons(folder, own, written, *copiers, names if is_lower_case else None)
            )
    unlisted = next(x for x in folders if not x.grammar["scripts"])
    english = [
        replace(post, labels=tuple(x for x in post.labels if not x.ignore))
        for post in labeled(data / "places" / "idrisi.train.jsonl")
        if has_place(post) and not any(x.ignore for x in post.labels)
    ]
    thinned = (
        without_rows(world, range(at, len(profiles), _THINNED_GAZETTEERS))
        for at in range(_THINNED_GAZETTEERS)
    )
    return Curriculum(lessons, Unlisted(unlisted, profiles, world), english, [world, *thinned])


def _names_in(posts: list[LabeledPost], folder: Folder, levels: NameLevels) -> set[str]:
    """The folded words that are probably names. Where nouns have capitals, only known ones."""
    words = sorted({plain(word) for post in posts for word in post.text.split()})
    known = [word for word in words if word in word_zipfs(folder.code)]
    everyday = {x for x, level in zip(known, levels.of(folder, known), strict=True) if level < 4}
    return set(known if folder.grammar["capitalises_nouns"] else words) - everyday


def trained(start: Model, curriculum: Curriculum, seed: int) -> Model:
    trainer = Trainer(start, SETTINGS, seed, WITH_FOREIGN_WEIGHTS, first_slot=ENGLISH_SLOTS)
    shared = [name for name in start.features["templates"] if not name.startswith("OWN_")]
    unlabeled = trainer.decoder_of(replace(start, features=start.features | {"templates": shared}))
    rng = Random(seed)
    for _ in range(EPOCHS):
        examples = list(curriculum.epoch(rng))
        rng.shuffle(examples)
        for post, gazetteer, as_if_unlabeled in examples:
            trainer.learn(post, gazetteer, unlabeled if as_if_unlabeled else None)
    return replace(start, weights=sparse_weights(trainer.averaged()))
