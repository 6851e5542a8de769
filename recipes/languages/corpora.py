"""Loads each language's labeled posts, and makes their idea of a mention agree with ours."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from jorl._core.evaluation import overlapping
from jorl._core.labels import Label, LabeledPost
from jorl._gazetteer.gazetteer import Gazetteer
from jorl._kernel.core import Form, WordClass
from jorl._places.training.editing import Edit, edited
from recipes.corpora import labeled
from recipes.languages.folders import Folder, plain
from recipes.languages.name_levels import dictionary_forms

SENTENCES = Path(__file__).parent.parent / "places" / "sentences"

SETS_WITH_GAPS = ("ar", "de", "es", "it")  # tweets, whose labels miss many places
_WELL_KNOWN = 96  # a prominence
_WORD = re.compile(r"[^\W\d_]{3,}")
_BRACKETED = re.compile(r"\[([^][]+)\]")
# "Belfast , İrlanda" and "İstanbul'da Ortaköy" are two places each.
_BETWEEN_PLACES = re.compile(r" ?, |'[dt][ae] |'n?[ıiuü]n ")
_TOKENIZERS_SPACE = re.compile(r"(?<=[(¿¡@#$]) | (?=[,.!?:;)%])|(?<=[^\W\d]['’]) (?=\w)")


def training_posts(data: Path, folder: Folder, world: Gazetteer) -> list[LabeledPost]:
    """Empty for a language with no training set."""
    path = data / "languages" / f"{folder.code}.train.jsonl"
    posts = [
        replace(post, labels=tuple(y for x in post.labels for y in _ours(post, x, folder, world)))
        for post in (labeled(path) if path.exists() else ())
    ]
    if folder.code not in SETS_WITH_GAPS:
        return posts
    return [replace(x, labels=(*x.labels, *_overlooked(x, folder, world))) for x in posts]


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


def _overlooked(post: LabeledPost, folder: Folder, world: Gazetteer) -> Iterator[Label]:
    """Well-known names with no label, where they can only be places: the labels missed them."""
    for word in _WORD.finditer(post.text):
        before = post.text[: word.start()].split()[-1:]
        word_class = folder.listed.get(plain("".join(before)), ("", None))[1]
        is_bare = word[0].upper() == word[0].lower() or before == ["#"]  # caseless, or a hashtag
        if overlapping(post.labels, *word.span()) or not (
            is_bare or word_class == WordClass.PREPOSITION
        ):
            continue
        rows = [
            x
            for form in dictionary_forms(folder, plain(word[0]))
            for x in world.places.rows_named(form)[:1]
        ]
        if any(form <= Form.ALIAS and world.prominence(row) >= _WELL_KNOWN for row, form in rows):
            yield Label(*word.span(), ignore=True)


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
