"""Loads the public labeled sets, and makes their definitions of a place agree."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import IntEnum
from pathlib import Path

from jorl._core.labels import Label, LabeledPost
from jorl._core.post import Post
from jorl._core.tables.lines import BadLine
from jorl._gazetteer.gazetteer import Gazetteer
from jorl._io.readers.files import PostFiles
from jorl._io.readers.labeled_files import read_labeled
from jorl._io.readers.posts import items_of
from jorl._kernel.core import Form, Tokenizer, WordClass
from jorl._languages.words import is_generic_word, name_words, word_classes
from jorl._places.training.editing import Edit, edited

GENERAL_SETS = ("btc", "wnut17", "wikigold", "tweebank", "ewt")
_EDITED_SETS = ("wikigold", "ewt")  # whose names of no other type are mostly nationalities
_SITE_WORDS = (WordClass.VENUE_WORD, WordClass.STREET_WORD)
_TOKENIZERS_SPACE = re.compile(r"(?<=[(@#$]) | (?=[,.!?:;)%]|n't|'(s|m|re|ve|ll|d)\b)")
_CAPITALISED_RUN = re.compile(r"(?:\b[A-Z][\w']* )+[A-Z]\w+")
_CAPITALISED_WORD = re.compile(r"(?<![\w@/])([A-Z]\w{2,})")
_CAPITALISED_PAIR = re.compile(r"(?<![\w@/])(?=([A-Z]\w+ [A-Z]\w+))")
_MENTIONS_OF_A_KNOWN_NAME = 2


class NameType(IntEnum):
    PLAIN = 0  # no name
    PLACE = 1
    PERSON = 2
    ORGANISATION = 3
    WORK = 4  # or a product, an event or a nationality


_NAME_TYPES = {
    **dict.fromkeys(("LOC", "location"), NameType.PLACE),
    **dict.fromkeys(("PER", "person"), NameType.PERSON),
    **dict.fromkeys(("ORG", "group", "corporation"), NameType.ORGANISATION),
    **dict.fromkeys(("MISC", "OTH", "product", "creative-work"), NameType.WORK),
}


@dataclass(frozen=True)
class Slot:
    """A post with only its places labeled, and where it has a name of another type."""

    post: LabeledPost
    name: Label


def name_type(label: Label) -> NameType:
    return _NAME_TYPES.get(label.type or "", NameType.PLAIN)


def labeled(path: Path) -> list[LabeledPost]:
    posts = []
    for post in read_labeled(path):
        if isinstance(post, BadLine):
            raise SystemExit(str(post))
        posts.append(post)
    return posts


def texts_of(data: Path, *names: str) -> Iterator[str]:
    for name in names:
        path = data / "unlabeled" / f"{name}.jsonl.gz"
        with path.open("rb") as stream:
            items = items_of(PostFiles().only(stream, str(path)))
            yield from (x.text for x in items if isinstance(x, Post))


def places_only(post: LabeledPost) -> LabeledPost:
    """A post of a named-entity corpus, with only its places as mentions."""
    places = (x for x in post.labels if x.ignore or name_type(x) == NameType.PLACE)
    return replace(post, labels=tuple(places))


def entity_posts(data: Path) -> list[LabeledPost]:
    return [
        replace(post, group=name)
        for name in GENERAL_SETS
        for post in labeled(data / "ner" / f"{name}.train.jsonl")
    ]


def is_worth_training_on(post: LabeledPost) -> bool:
    """Most of EWT's many sentences name nothing, and would only take time."""
    return post.group != "ewt" or any(map(name_type, post.labels))


def general_post(post: LabeledPost) -> LabeledPost:
    """Prepare a post of a named-entity corpus for training on places."""
    # A school or a shop is an organisation to these corpora, and may be a place to us. So may the
    # first word of "Ohio Wildlife Council", as it is to IDRISI.
    sites = [
        replace(label, ignore=True)
        for label in post.labels
        for name in (post.text[label.start : label.end],)
        if name_type(label) == NameType.ORGANISATION
        and (_names_site(name) or (post.group in _EDITED_SETS and name.count(" ") > 1))
    ]
    return replace(
        post, labels=(*(_ignored_if_unreliable(post, x) for x in places_only(post).labels), *sites)
    )


def name_slots(posts: list[LabeledPost]) -> list[Slot]:
    return [
        Slot(general_post(post), label)
        for post in posts
        for label in post.labels
        if name_type(label) > NameType.PLACE
        and not (name_type(label) == NameType.WORK and post.group in _EDITED_SETS)
        and not _ignored_if_unreliable(post, label).ignore
        and not post.text[: label.start].endswith("#")
    ]


def detokenized(post: LabeledPost) -> LabeledPost:
    return edited(post, (Edit(*space.span()) for space in _TOKENIZERS_SPACE.finditer(post.text)))


def disaster_posts(data: Path, tokenizer: Tokenizer, world: Gazetteer) -> list[LabeledPost]:
    posts = labeled(data / "places" / "idrisi.train.jsonl")
    labeled_names: dict[str | None, Counter[str]] = defaultdict(Counter)
    for post in posts:
        names = (
            post.text[x.start : x.end]
            for x in post.labels
            if not _ignored_if_unreliable(post, x).ignore
        )
        labeled_names[post.group].update("".join(name_words(name)) for name in names)
    prepared = []
    for post in posts:
        labels = []
        for label in post.labels:
            if label.ignore and label.type is None:
                labels += _inside_hashtag(post.text, label, labeled_names[post.group], tokenizer)
            else:
                labels.append(_ignored_if_unreliable(post, label))
        # IDRISI misses many of these, which would teach that they are no places.
        missed = [
            Label(start, end, ignore=True)
            for start, end in (*_sites(post.text), *_wide_areas(post.text, world))
            if not any(x.start < end and start < x.end for x in labels)
        ]
        prepared.append(replace(post, labels=(*labels, *missed)))
    return prepared


def _names_site(name: str) -> bool:
    words = name_words(name)
    return len(words) > 1 and any(word_classes().get(word) in _SITE_WORDS for word in words)


def _ignored_if_unreliable(post: LabeledPost, label: Label) -> Label:
    """Ignore a label on a demonym or a handle, as the corpora label those inconsistently."""
    words = name_words(post.text[label.start : label.end])
    is_demonym = bool(words) and word_classes().get(words[-1]) == WordClass.DEMONYM
    is_handle = "@" in post.text[max(0, label.start - 2) : label.start + 1]
    return replace(label, ignore=True) if is_demonym or is_handle else label


def _inside_hashtag(
    text: str, tag: Label, names: Counter[str], tokenizer: Tokenizer
) -> list[Label]:
    """Label the names inside a compound hashtag that the event's other posts label."""
    hashtag = text[tag.start - 1 : tag.end]
    bounds = [(start, end) for start, end, *_ in tokenizer.tokenize(hashtag)]
    found: list[Label] = []
    for at, (start, _) in enumerate(bounds):
        for _, end in reversed(bounds[at : at + 3]):
            is_free = not found or found[-1].end <= tag.start - 1 + start
            if is_free and names[hashtag[start:end].lower()] >= _MENTIONS_OF_A_KNOWN_NAME:
                found.append(Label(tag.start - 1 + start, tag.start - 1 + end))
    is_storm = any(word_classes().get(hashtag[a:b].lower()) == WordClass.STORM for a, b in bounds)
    return [] if is_storm else found or [tag]


def _sites(text: str) -> Iterator[tuple[int, int]]:
    for run in _CAPITALISED_RUN.finditer(text):
        if (
            word_classes().get(run[0].rsplit(" ", 1)[1].lower()) in _SITE_WORDS
            and run[0].count(" ") < 4
        ):
            yield run.span()


def _wide_areas(text: str, world: Gazetteer) -> Iterator[tuple[int, int]]:
    for name in (*_CAPITALISED_WORD.finditer(text), *_CAPITALISED_PAIR.finditer(text)):
        for row, form in world.places.rows_named(name[1])[:1]:
            if (
                form <= Form.CODE
                and world.link(row).kind in ("country", "region")
                and not is_generic_word(name[1].lower())
            ):
                yield name.span(1)
