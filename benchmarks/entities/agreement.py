"""Types, points and the prior test: `python -m benchmarks.entities.agreement DATA KB`."""

import csv
import gzip
from collections import Counter
from pathlib import Path
from random import Random

import typer

from jorl import EntityLinker
from jorl._entities.annotator import Annotator
from jorl._entities.base import KnowledgeBase
from jorl._entities.choices import DEFAULT_METHOD
from jorl._entities.entity_types import LOCATION
from jorl._kernel.core import haversine_km
from recipes.corpora import labeled, texts_of
from recipes.entities.fitting import PRIOR_THRESHOLDS, score, with_prior_threshold, with_weights
from recipes.entities.recognisers import corpus

_SAMPLED_TWEETS = 5000
_SAMPLED_ARTICLES = 100_000
_NEAR_KM = 30


def print_agreement(data: Path, kb: Path) -> None:
    annotator = Annotator(KnowledgeBase.unpack(kb, str(kb)))
    _types(data, EntityLinker(annotator))
    _coordinates(data, annotator)
    dev, shipped = labeled(data / "entities/twitterneed.dev.jsonl"), annotator.weights
    print("twitterneed.dev:", score(annotator, dev, DEFAULT_METHOD).linking.to_dict())
    for threshold in PRIOR_THRESHOLDS:
        changed = with_weights(annotator, with_prior_threshold(shipped, threshold))
        print(
            f"  prior threshold {threshold}: {score(changed, dev, DEFAULT_METHOD).linking.f1:.3f}"
        )


def _types(data: Path, linker: EntityLinker) -> None:
    verdicts = [
        mention.type == label.type
        for post in corpus(data, "tweebank.dev")
        for mention in linker.link(post.text).mentions
        for label in post.labels
        if (label.start, label.end) == (mention.start, mention.end) and not label.ignore
    ]
    print(f"tweebank.dev: {sum(verdicts)} of {len(verdicts)} right spans have the right type")
    texts = list(texts_of(data, "crisislex"))
    types = Counter(
        mention.type
        for result in linker.link_many(x for x in texts if "red cross" in x.lower())
        for mention in result.mentions
        if mention.text.lower().endswith("red cross")
    )
    print("crisislex, names that end in Red Cross:", dict(types))
    located = [
        mention.link.lat is not None
        for result in linker.link_many(Random(0).sample(texts, _SAMPLED_TWEETS))
        for mention in result.mentions
        if mention.link and mention.type == LOCATION
    ]
    print(f"crisislex: {sum(located)} of {len(located)} linked locations have coordinates")


def _coordinates(data: Path, annotator: Annotator) -> None:
    """Against Wikipedia's own geotags, which a base built from the tables lacks."""
    base = annotator.base
    sample = Random(1).sample(range(len(base)), min(len(base), _SAMPLED_ARTICLES))
    entities = {f"wiki:{base.article(x).id.replace(' ', '_')}": x for x in sample}
    verdicts = []
    with gzip.open(data / "gazetteers/wikipedia-places.csv.gz", "rt", encoding="utf-8") as lines:
        for tag in (x for x in csv.DictReader(lines) if x["id"] in entities):
            if row := annotator.locations.row(entities[tag["id"]]):
                km = haversine_km(row.lat, row.lon, float(tag["lat"]), float(tag["lon"]))
                verdicts.append(km <= max(_NEAR_KM, row.radius_km or 0))
    print(f"geotagged articles: {sum(verdicts)} of {len(verdicts)} points given are right")


if __name__ == "__main__":
    typer.run(print_agreement)
