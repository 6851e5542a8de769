"""Splits titles and abstracts into the normalised words that posts are matched against."""

import re
from collections.abc import Iterator
from functools import lru_cache

from jorl._kernel.core import fold, squeeze
from jorl._languages.words import is_function_word

# A word, or a mark that ends a phrase.
TOKEN = re.compile(r"[^\W_]+|[,;:()]|\.(?= |$)")
QUALIFIER = re.compile(r" \(|, ")

_LONGEST_KEYPHRASE = 4


@lru_cache(200_000)
def key_of(token: str) -> str:
    return squeeze(fold(token))


def content_words(text: str) -> tuple[str, ...]:
    keys = map(key_of, TOKEN.findall(text))
    return tuple(x for x in keys if is_content(x))[: 2 * _LONGEST_KEYPHRASE]


def content_runs(text: str) -> Iterator[tuple[str, ...]]:
    """The runs of words between stop words and punctuation."""
    run: list[str] = []
    for key in (*map(key_of, TOKEN.findall(text)), ""):
        if goes_on := is_content(key):
            run.append(key)
        if run and (not goes_on or len(run) == _LONGEST_KEYPHRASE):
            yield tuple(run)
            run = []


def is_content(key: str) -> bool:
    return len(key) > 1 and not is_function_word(key) and not key.isdigit()
