"""Cleans a post (section 3.1). Words are dropped or replaced, and keep their original offsets."""

import re
from collections.abc import Callable, Container
from functools import partial
from html import unescape
from typing import NamedTuple

from jorl._entities.choices import Step
from jorl._gazetteer.gazetteer import Gazetteer
from jorl._kernel.core import Tagger, TokenKind
from jorl._languages.language import Language

_STARTS_HASHTAG = 2  # a bit of a token's `hashtag`
_MAX_NAME_LENGTH = 100
_LINE_BREAK = re.compile("[\n\r\x0b\x0c\x85\u2028\u2029]")
_EVERYDAY_COUNT, _EVERYDAY_CAPITALS = 3, 4  # as `is_everyday` in lexeme.pxi
NO_USAGE = (0,) * 7
_NUMBER = int(TokenKind.NUMBER)  # the kinds after it are markup and marks
MARKUP = _HANDLE, _URL = int(TokenKind.HANDLE), int(TokenKind.URL)


class Word(NamedTuple):
    text: str
    start: int
    end: int
    kind: int
    tag: int  # its part of speech
    usage: tuple[int, ...]  # as in lexeme.pxi
    starts_sentence: bool
    follows_gap: bool  # a token between it and the previous word was dropped
    in_hashtag: bool = False
    in_display_name: bool = False
    starts_line: bool = False  # never set on a post's first word

    @property
    def is_everyday(self) -> bool:
        return self.usage[2] >= _EVERYDAY_COUNT and self.usage[3] <= _EVERYDAY_CAPITALS


_word = partial(tuple.__new__, Word)  # a third of the time of Word(...)


class Cleaner:
    def __init__(
        self, language: Language, places: Gazetteer, without: Container[Step] = ()
    ) -> None:
        self._tokenizer, self._tagger = language.tokenizer(places.places), Tagger(language.tagger)
        self._names_handles = Step.HANDLES not in without
        self._opens_hashtags = Step.HASHTAGS not in without
        self._drops_urls = Step.URLS not in without
        self._dropped = {
            x for x, step in (("/", Step.SLASHES), ("RT", Step.RETWEETS)) if step not in without
        }

    def clean(self, text: str, name_of: Callable[[str], str | None] = lambda _: None) -> list[Word]:
        words: list[Word] = []
        gap = False
        for start, end, kind, tag, hashtag, starts, usage in self._tagger.annotate(
            self._tokenizer, text
        ):
            written = text[start:end]
            if kind > _NUMBER or written == "RT":
                written = unescape(written) or written
                if written in self._dropped or (kind == _URL and self._drops_urls):
                    gap = True
                    continue
            if hashtag & _STARTS_HASHTAG and words and words[-1].in_hashtag:
                gap = True
            word = _word(
                (written, start, end, kind, tag, usage, starts, gap, hashtag > 0, False, False)
            )
            gap = False
            if hashtag and not self._opens_hashtags:
                first = word if hashtag & _STARTS_HASHTAG or not words else words.pop()
                words.append(_whole_hashtag(text, first, end))
            elif (
                kind == _HANDLE
                and self._names_handles
                and (name := self._display_name(word, name_of))
            ):
                words += name
                gap = True
            else:
                words.append(word)
        if _LINE_BREAK.search(text):
            for at in range(1, len(words)):
                if _LINE_BREAK.search(text, words[at - 1].end, words[at].start):
                    words[at] = words[at]._replace(starts_line=True)
        return words

    def _display_name(self, handle: Word, name_of: Callable[[str], str | None]) -> list[Word]:
        """The words of a handle's display name, without the emoji around it."""
        if not (name := (name_of(handle.text.lower()) or "")[:_MAX_NAME_LENGTH]):
            return []
        tokens = self._tagger.annotate(self._tokenizer, name)
        wordy = [at for at, token in enumerate(tokens) if token[2] <= TokenKind.NUMBER]
        return [
            Word(
                name[start:end],
                handle.start,
                handle.end,
                kind,
                tag,
                usage,
                False,
                at == 0,
                False,
                True,
            )
            for at, (start, end, kind, tag, _, _, usage) in enumerate(
                tokens[wordy[0] : wordy[-1] + 1] if wordy else ()
            )
        ]


def _whole_hashtag(text: str, first: Word, end: int) -> Word:
    return first._replace(text=f"#{text[first.start : end]}", end=end, usage=NO_USAGE)
