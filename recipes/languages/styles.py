"""Makes edited text look like posts: other capitals, hashtags, and suffixes with no apostrophe."""

import re
from collections.abc import Container
from random import Random

from jorl._core.labels import Label, LabeledPost
from jorl._places.training.editing import Edit, edited
from recipes.languages.folders import plain
from recipes.places.wording import Run, joined, name_run
from recipes.places.world_swaps import in_hashtag
from recipes.restyling import recased

_WORD = re.compile(r"(?<![\w#@/.'])[^\W\d_]+(?![\w/])")
_SUFFIX = re.compile(r"['’]([^\W\d_]+)")


def in_other_case(post: LabeledPost, rng: Random) -> LabeledPost:
    draw = rng.random()
    if draw < 0.75:
        return recased(post, _lower)
    if draw < 0.85:
        return recased(post, lambda text: text[:1].upper() + _lower(text[1:]))
    if draw < 0.95:
        return recased(post, str.upper)
    return recased(post, lambda text: _WORD.sub(lambda x: x[0][0].upper() + x[0][1:], text))


def _lower(text: str) -> str:
    return text.replace("İ", "i").lower()


def with_capitals(post: LabeledPost, names: Container[str]) -> LabeledPost:
    """Guess the capitals of a post that has none. `names` holds folded words."""

    def capitalised(word: re.Match[str]) -> str:
        is_place = any(x.start <= word.start() < x.end for x in post.labels)
        is_name = is_place or not word.start() or plain(word[0]) in names
        return word[0].capitalize() if is_name else word[0]

    return recased(post, lambda text: _WORD.sub(capitalised, text))


def without_apostrophes(post: LabeledPost) -> LabeledPost:
    """ "Ankara'da" becomes "Ankarada", all of it a mention."""
    edits = []
    for label in post.labels:
        if not label.ignore and (suffix := _SUFFIX.match(post.text, label.end)):
            word = post.text[label.start : label.end] + suffix[1]
            edits.append(Edit(label.start, suffix.end(), *name_run(word, label.link)))
    return edited(post, edits)


def with_hashtags(post: LabeledPost, gap: str, rng: Random) -> LabeledPost:
    """Some places become hashtags, and one that joins a word to a place may close the post."""
    places = [x for x in post.labels if not x.ignore and not in_hashtag(post.text, x)]

    def tag(label: Label) -> Run:
        return name_run(re.sub(r"\W+", gap, post.text[label.start : label.end]), label.link)

    edits = [
        Edit(x.start, x.end, *joined("#", tag(x)))
        for x in places
        if rng.random() < 0.4 and post.text[x.start - 1 : x.start] in ("", " ")
    ]
    words = [
        Run(x[0][:12].capitalize())
        for x in _WORD.finditer(post.text)
        if len(x[0]) > 3 and x[0] == x[0].lower()
        if not any(y.start < x.end() and x.start() < y.end for y in post.labels)
    ]
    parts = [*rng.sample(words, min(len(words), rng.choice((0, 1, 1, 2))))]
    if places and rng.random() < 0.8:
        parts = [*parts[:1], tag(rng.choice(places))][:: rng.choice((1, 1, -1))]
    if parts:
        run = joined(" #", parts[0], *(x for part in parts[1:] for x in (gap, part)))
        text = _lower(run.text) if rng.random() < 0.4 else run.text
        if len(text) == len(run.text):
            edits.append(Edit(len(post.text), len(post.text), text, run.labels))
    return edited(post, edits)
