"""Loads each language's labeled posts, and makes their idea of a mention agree with ours."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from jorl._core.labels import Label, LabeledPost
from jorl._gazetteer.gazetteer import Gazetteer
from jorl._kernel.core import WordClass
from jorl._places.training.editing import Edit, edited
from recipes.corpora import labeled
from recipes.languages.folders import Folder, plain

SENTENCES = Path(__file__).parent.parent / "places" / "sentences"

_BRACKETED = re.compile(r"\[([^][]+)\]")
# "Belfast , İrlanda" and "İstanbul'da Ortaköy" are two places each.
_BETWEEN_PLACES = re.compile(r" ?, |'[dt][ae] |'n?[ıiuü]n ")
_TOKENIZERS_SPACE = re.compile(r"(?<=[(¿¡@#$]) | (?=[,.!?:;)%])|(?<=[^\W\d]['’]) (?=\w)")


def training_posts(data: Path, folder: Folder, world: Gazetteer) -> list[LabeledPost]:
    """Empty for a language with no training set."""
    path = data / "languages" / f"{folder.code}.train.jsonl"
    return [
        replace(post, labels=tuple(y for x in post.labels for y in _ours(post, x, folder, world)))
        for post in (labeled(path) if path.exists() else ())
    ]


def written_posts(folder: Folder) -> list[LabeledPost]:
    """The model-written posts of a language, if it has any."""
    path = SENTENCES / f"{folder.code}.txt"
    lines = path.read_text(encoding="utf-8").splitlines()[1:] if path.exists() else []
    return [
        edited(
            LabeledPost(line, ()),
            (Edit(*x.span(), x[1], (Label(0, len(x[1])),)) for x in _BRACKETED.finditer(line)),
        )
        for line in lines
        if line
    ]


def detokenized(post: LabeledPost) -> LabeledPost:
    return edited(post, (Edit(*space.span()) for space in _TOKENIZERS_SPACE.finditer(post.text)))


def _ours(post: LabeledPost, label: Label, folder: Folder, world: Gazetteer) -> Iterator[Label]:
    name = post.text[label.start : label.end]
    if label.ignore or folder.listed.get(plain(name), ("", None))[1] == WordClass.DEMONYM:
        yield replace(label, ignore=True)
    elif label.link:
        # The coordinates came from a geocoder. Where no row agrees, they are often wrong.
        rows = (world.link(row) for row, _ in world.places.rows_named(name))
        yield label if any(map(label.link.accepts, rows)) else replace(label, link=None)
    else:
        joints = [x for joint in _BETWEEN_PLACES.finditer(name) for x in joint.span()]
        bounds = [label.start + at for at in (0, *joints, len(name))]
        yield from (Label(*x) for x in zip(bounds[::2], bounds[1::2], strict=True) if x[0] < x[1])
