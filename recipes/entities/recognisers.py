"""Trains the three CRFs: `python -m recipes.entities.recognisers DATA`."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from random import Random

import numpy as np
import typer

from jorl._core import newest_specs
from jorl._core.crf import Crf
from jorl._core.crf_training import OUTSIDE, train_crf
from jorl._core.labels import Label, LabeledPost
from jorl._core.replacing import write_whole
from jorl._entities.cleaning import MARKUP, Cleaner, Word
from jorl._entities.features import FeatureMaker
from jorl._entities.recognisers import CASELESS, DEFAULT_RECOGNISERS, EDITED, TWEETS, Recognisers
from jorl._gazetteer.compiler import compile_gazetteer
from jorl._gazetteer.gazetteer import Gazetteer
from jorl._gazetteer.layout import ROW
from jorl._gazetteer.profile import Profile
from jorl._io.progress import note
from jorl._languages.words import is_generic_word, name_words
from jorl._places.model import Model
from recipes.corpora import detokenized, labeled
from recipes.restyling import recased

_TYPES = {
    **dict.fromkeys(("PER", "person"), "PERSON"),
    **dict.fromkeys(("LOC", "location"), "LOCATION"),
    **dict.fromkeys(("ORG", "group", "corporation"), "ORGANIZATION"),
    **dict.fromkeys(("MISC", "product", "creative-work"), "MISC"),
}
_SETTINGS = {"c1": 0.3, "c2": 1.0, "max_iterations": 90}
_KNOWN_PLACES = 4000
_RECASED_SHARE = 0.2


def corpus(data: Path, name: str) -> list[LabeledPost]:
    """Load a corpus with its types mapped to our four. Handles are ignored: corpora disagree."""

    def retyped(post: LabeledPost, label: Label) -> Label:
        is_handle = "@" in post.text[max(0, label.start - 1) : label.start + 1]
        return replace(label, type=_TYPES.get(label.type or ""), ignore=label.ignore or is_handle)

    posts = map(detokenized, labeled(data / "ner" / f"{name}.jsonl"))
    return [replace(post, labels=tuple(retyped(post, x) for x in post.labels)) for post in posts]


def tweets_of(data: Path) -> list[LabeledPost]:
    return corpus(data, "wnut17.train") + corpus(data, "btc.train")


def train_recognisers(
    tweets: list[LabeledPost], edited: list[LabeledPost], seed: int
) -> Recognisers:
    model, rng = Model.load(), Random(seed)
    profiles = _known_places(model.gazetteer)
    places = compile_gazetteer(profiles)
    gazette = {
        word: place.kind if len(words) == 1 else "part"
        for place in sorted(profiles, key=lambda x: (-x.name.count(" "), x.popularity))
        for words in (name_words(place.name),)
        for word in words
        if not is_generic_word(word)
    }
    cleaner, maker = Cleaner(model.language, places), FeatureMaker(gazette, model.language.folding)

    def trained(posts: list[LabeledPost], has_case: bool) -> Crf:
        cleaned = ((post, cleaner.clean(post.text)) for post in posts)
        return train_crf(
            ((maker.hashes(x, has_case), _tags(post, x)) for post, x in cleaned), _SETTINGS
        )

    changes = (str.lower, str.lower, str.title, str.upper)
    copies = [recased(x, rng.choice(changes)) for x in tweets if rng.random() < _RECASED_SHARE]
    crfs = {
        TWEETS: trained(tweets + copies, has_case=True),
        EDITED: trained(edited, has_case=True),
        CASELESS: trained(tweets + edited, has_case=False),
    }
    language = replace(model.language, vector_words=b"", semantics=b"")  # the CRFs read neither
    return Recognisers(language, places, gazette, crfs, newest_specs.RECOGNISERS)


def _known_places(world: Gazetteer) -> list[Profile]:
    prominence = np.frombuffer(world.rows, ROW)["prominence"].astype(int)
    rows = np.argsort(-prominence, kind="stable")[:_KNOWN_PLACES].tolist()
    links = ((world.link(row), 2 ** (prominence[row] / 6)) for row in rows)
    return [Profile(x.id, x.name, x.lat, x.lon, kind=x.kind, popularity=size) for x, size in links]


def _tags(post: LabeledPost, words: Sequence[Word]) -> list[str | None]:
    tags: list[str | None] = [OUTSIDE] * len(words)
    for label in sorted(post.labels, key=lambda x: not x.ignore):
        inside = [
            at
            for at, x in enumerate(words)
            if x.start < label.end and label.start < x.end and x.kind not in MARKUP
        ]
        for at in inside:
            tags[at] = None if label.ignore else f"{'B' if at == inside[0] else 'I'}-{label.type}"
    return tags


def main(data: Path, seed: int = 0) -> None:
    packed = train_recognisers(tweets_of(data), corpus(data, "wikigold.train"), seed).pack()
    write_whole(DEFAULT_RECOGNISERS, packed)
    note(f"Wrote {DEFAULT_RECOGNISERS} ({len(packed) / 1e6:.1f} MB)")


if __name__ == "__main__":
    typer.run(main)
