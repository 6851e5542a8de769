"""The steps from a data folder to a model."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import compress
from pathlib import Path
from random import Random

import numpy as np

from jorl._core import newest_specs
from jorl._core.labels import LabeledPost
from jorl._gazetteer.compiler import compile_gazetteer
from jorl._gazetteer.gazetteer import Gazetteer
from jorl._gazetteer.merging import merge_gazetteers
from jorl._gazetteer.profile import Profile
from jorl._gazetteer.sources.building import compile_source
from jorl._io.progress import note
from jorl._languages.language import Language
from jorl._places.confidence import Calibration
from jorl._places.model import Model, SparseWeights
from jorl._places.training.calibration import calibrate
from jorl._places.training.hiding import without_rows
from jorl._places.training.trainer import Settings, Trainer, dense_table, sparse_weights
from recipes import corpora
from recipes.parallel import in_parallel
from recipes.places.atlas import Atlas
from recipes.places.checkins import check_ins, venue_names
from recipes.places.city_swaps import CITY_CENTRES, CitySwaps
from recipes.places.curriculum import Curriculum
from recipes.places.everyday import Everyday
from recipes.places.look_alikes import LookAlikes
from recipes.places.made_city import MadeCity
from recipes.places.names import wikipedia_places, word_pool
from recipes.places.own_lists import OwnList
from recipes.places.people import People
from recipes.places.semantics import semantics
from recipes.places.tagger import read_tagged, tagger_accuracy, train_tagger
from recipes.places.vectors import read_vectors
from recipes.places.word_statistics import everyday_words, lexicon
from recipes.places.world_swaps import WorldSwaps

EPOCHS = 5
RUNS = 3  # whose weights are averaged, as single runs differ by about .01 of F1
SETTINGS = Settings(dropout=0.4, false_cost=75, missed_cost=90)
_LEAST_WEIGHT = 0.3  # smaller ones are half of all, and move F1 by .002 at most
_WIKIPEDIA_LISTS = ("wikipedia-places", "eastern-places")
# Events held back from a first model, so that its mistakes on them calibrate the confidence.
_HELD_BACK_EVENTS = ("kerala_floods_2018", "hurricane_irma_2017", "ecuador_earthquake_2016")
_HELD_BACK_BLOCK, _BLOCKS = 50, 4
_THINNED_GAZETTEERS = 12


def build_model(
    data: Path, profiles: list[Profile], vectors: Path, silver: Path, seed: int
) -> Model:
    world = compile_gazetteer(profiles)
    texts = list(corpora.texts_of(data, "crisislex", "wnut17"))
    entities = corpora.entity_posts(data)
    language = build_language(data, texts, world, seed)
    note("Reading word vectors")
    vector_words, records = semantics(read_vectors(vectors), entities, seed)
    language = replace(language, vector_words=vector_words, semantics=records)
    note("Merging Wikipedia's places into a second gazetteer")
    merged = with_wikipedia(data, world)
    start = Model(language, SparseWeights(), Calibration(), world).untrained()
    curriculum = build_curriculum(data, texts, profiles, start, merged, silver, seed)
    disasters = corpora.disaster_posts(data, start.tokenizer(), world)
    lessons = start, curriculum, disasters, list(filter(corpora.is_worth_training_on, entities))
    jobs: list[Callable[[], Model]] = [partial(calibrated, *lessons, seed)]
    jobs += (partial(trained, *lessons, RUNS * seed + run) for run in range(RUNS))
    note(f"Training {len(jobs)} models of {EPOCHS} epochs")
    (_, calibration), *runs = in_parallel(jobs)
    mean = np.mean([dense_table(weights) for weights, _ in runs], axis=0)
    weights = sparse_weights(np.where(np.abs(mean) < _LEAST_WEIGHT, 0, mean))
    return replace(start, weights=weights, calibration=calibration)


def with_wikipedia(data: Path, world: Gazetteer) -> Gazetteer:
    lists = [compile_source(data / "gazetteers" / f"{x}.csv.gz") for x in _WIKIPEDIA_LISTS]
    return merge_gazetteers([world, *lists], world)


def trained(
    start: Model,
    curriculum: Curriculum,
    events: list[LabeledPost],
    general: list[LabeledPost],
    seed: int,
) -> Model:
    posts, slots = [*events, *map(corpora.general_post, general)], corpora.name_slots(general)
    trainer, rng = Trainer(start, SETTINGS, seed), Random(seed)
    for _ in range(EPOCHS):
        trainer.run_epoch(curriculum.epoch(posts, slots, rng))
    return replace(start, weights=sparse_weights(trainer.averaged()))


def calibrated(
    start: Model,
    curriculum: Curriculum,
    events: list[LabeledPost],
    general: list[LabeledPost],
    seed: int,
) -> Model:
    """A first model, trained on most posts and calibrated on the rest."""
    is_held_back = [at // _HELD_BACK_BLOCK % _BLOCKS == 0 for at in range(len(general))]
    first = trained(
        start,
        curriculum,
        [post for post in events if post.group not in _HELD_BACK_EVENTS],
        [post for post, held in zip(general, is_held_back, strict=True) if not held],
        seed,
    )
    held_back = [post for post in events if post.group in _HELD_BACK_EVENTS]
    held_back += map(corpora.general_post, compress(general, is_held_back))
    # Real labels are mostly large places with one row, so namesakes and hidden rows are added.
    copies = curriculum.link_tests(held_back, Random(seed))
    return replace(first, calibration=calibrate(first, held_back, copies))


def build_language(data: Path, texts: list[str], world: Gazetteer, seed: int) -> Language:
    note("Counting and clustering words")
    blank = Language(b"", b"", b"", spec=newest_specs.LANGUAGE)
    words, usages = lexicon(texts, blank.tokenizer(world.places), seed)
    language = replace(blank, words=words, usages=usages)
    tokenizer = language.tokenizer(world.places)
    train, more, test = (
        read_tagged(data / "pos" / f"{name}.conll")
        for name in ("oct27.train", "oct27.test", "daily547")
    )
    tagger = train_tagger(train + more, tokenizer, seed)
    note(f"Part-of-speech accuracy on daily547: {tagger_accuracy(tagger, test, tokenizer):.3f}")
    return replace(language, tagger=tagger)


def build_curriculum(
    data: Path,
    texts: list[str],
    profiles: list[Profile],
    start: Model,
    merged: Gazetteer,
    silver: Path,
    seed: int,
) -> Curriculum:
    note("Gathering names to swap into posts")
    articles, visits, rng = wikipedia_places(data), check_ins(texts), Random(seed)
    venues, words, language = venue_names(visits), word_pool(texts), start.language
    everyday = everyday_words((x.name for x in profiles), language.words, language.usages)
    atlas = Atlas(profiles, start.gazetteer, articles, everyday)
    towns = sorted(
        (x for x in profiles if x.kind in ("city", "country")), key=lambda x: -x.popularity
    )
    unlisted = [*venues, *(place.name for place in towns[: len(venues)])]
    posts = Everyday(atlas, People(profiles, language), venues, words)
    return Curriculum(
        atlas,
        [
            without_rows(start.gazetteer, range(at, len(profiles), _THINNED_GAZETTEERS))
            for at in range(_THINNED_GAZETTEERS)
        ],
        merged,
        WorldSwaps(atlas, venues),
        [
            CitySwaps(MadeCity(centre, articles, venues, words, rng, is_short), unlisted)
            for at, centre in enumerate(CITY_CENTRES)
            for is_short in ((False, True) if at % 2 else (False,))
        ],
        [OwnList(atlas, with_world, rng) for with_world in (False, False, True, True)],
        LookAlikes(atlas, posts),
        posts,
        visits,
        corpora.labeled(silver),
    )
