"""Finds the names and handles of added entities in a post. The user's list outranks the CRFs."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from jorl._core.results import Mention
from jorl._entities.base import TITLE, KnowledgeBase, Name, Sense
from jorl._entities.cleaning import MARKUP, Word
from jorl._entities.entity_types import PERSON
from jorl._entities.features import capital_share
from jorl._entities.recognisers import Span
from jorl._entities.spotting import Spot, is_one_line
from jorl._entities.text import TOKEN
from jorl._kernel.core import Phrases, TokenKind, WordClass

_SURE_PLACE = 0.5
_SHOUTING = 0.6  # the share of capitalised words at which capitals say nothing


class _Entry(NamedTuple):
    name: Name
    spellings: frozenset[str]
    is_person: bool


class AddedNames:
    def __init__(self, base: KnowledgeBase) -> None:
        self._base = base
        self.handles: dict[str, Name] = {}
        listed: dict[int, list[tuple[int, str]]] = {}
        self._longest = 0
        for at, added in enumerate(base.added):
            entity = len(base) + at if added.article is None else added.article
            self.handles |= dict.fromkeys(added.handles, _name([entity]))
            for name in (added.name, *added.aliases):
                listed.setdefault(base.name_key(name), []).append((entity, name))
                # Each word may come with a mark, as in "U. S."
                self._longest = max(self._longest, 2 * len(TOKEN.findall(name)) + 1)
        self._listed = [listed[key] for key in sorted(listed)]
        self._phrases = Phrases(np.array(sorted(listed), "<u8").tobytes())

    def spots(
        self, words: Sequence[Word], others: Sequence[Spot], places: Mapping[Span, Mention]
    ) -> Iterator[Spot]:
        """The longest first. `others` are the spots that the post would have without the list."""
        for at, word in enumerate(words):
            if word.kind == TokenKind.HANDLE and (name := self.handles.get(word.text.lower())):
                yield Spot((at, at + 1), None, name, (), is_added=True)
        over = {at: spot for spot in others for at in range(*spot.span)}
        has_case = capital_share(words) < _SHOUTING
        keys = [self._base.word_key(word.text) for word in words]
        for left, right, at in sorted(
            self._phrases.matches(keys, self._longest), key=lambda x: x[0] - x[1]
        ):
            entry, own = self._entry(at), words[left:right]
            if not _can_be_a_name(own, entry):
                continue
            if not all(" " in x for x in entry.spellings):
                span, other = (left, right), over.get(left)
                is_recognised = other is not None and other.span == span
                if _means_another(words, span, entry, other, places.get(span)) or (
                    not is_recognised and _is_plain_talk(own, entry, has_case)
                ):
                    continue
            yield Spot((left, right), None, entry.name, (), is_added=True)

    def _entry(self, at: int) -> _Entry:
        entities = list(dict.fromkeys(entity for entity, _ in self._listed[at]))
        return _Entry(
            _name(entities),
            frozenset(name for _, name in self._listed[at]),
            all(self._base.type_of(x) == PERSON for x in entities),
        )


def _name(entities: list[int]) -> Name:
    return Name(0, 0, 0, [Sense(x, 1 / len(entities), TITLE) for x in entities])


def _can_be_a_name(own: Sequence[Word], entry: _Entry) -> bool:
    """Keys skip marks, so "Ann, Lee" has that of "Ann Lee". Only a listed mark may stand inside."""
    marks = {x.text[0] for x in own if x.kind > TokenKind.NUMBER} - {*"-.&'’"}
    return (
        is_one_line(own)
        and not any(x.kind in MARKUP for x in own)
        and len({x.start if x.in_display_name else -1 for x in own}) == 1
        and any(marks <= {*x} for x in entry.spellings)
    )


def _is_plain_talk(own: Sequence[Word], entry: _Entry, has_case: bool) -> bool:
    """Whether everyday words only happen to spell a one-word name: "who", "Hope so", "am I"."""
    first = own[0]
    if len(own) > 1:
        return not first.in_hashtag and all(x.is_everyday for x in own)
    capitals_tell = has_case and not (first.starts_sentence and first.text.istitle())
    return first.is_everyday and not (first.text in entry.spellings and capitals_tell)


def _means_another(
    words: Sequence[Word], span: Span, entry: _Entry, other: Spot | None, place: Mention | None
) -> bool:
    """Whether a one-word name is part of another here, "Will Smith", or a person's is a place."""
    if other and other.span != span and span[1] <= other.span[1]:
        has_given_name = words[other.span[0]].usage[5] == WordClass.GIVEN_NAME
        if other.name or (entry.is_person and has_given_name):
            return True
    is_place = place is not None and place.confidence >= _SURE_PLACE
    return entry.is_person and is_place and not (other and other.type == PERSON)
