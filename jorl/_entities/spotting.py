"""Finds the spans that may be names: the CRFs', the alias table's and the place model's."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from math import log, log1p
from typing import NamedTuple

from jorl._core.results import Mention
from jorl._entities.base import LONGEST_NAME, PART, REDIRECT, TITLE, KnowledgeBase, Name
from jorl._entities.cleaning import Word
from jorl._entities.entity_types import LOCATION, MISC, ORGANIZATION, PERSON
from jorl._entities.features import capital_share
from jorl._entities.recognisers import CASELESS, EDITED, TWEETS, Reading, Span, combined
from jorl._kernel.core import TokenKind, WordClass

PLACE_FEATURES = ("place", "linked_place", "in_place", "holds_place")
# The features that decide whether a span is a name, in the order of `Spot.features`.
SPAN_FEATURES = (
    *("bias", "recognised", "tweets", "edited", "caseless", "cuts_name", "several_words"),
    *("capitalised", "short", "everyday", "in_hashtag", "given_name", "time_word"),
    *("modifier_before", "opens_with_modifier", "cuts_word", "acronym", "demonym", "in_title"),
    *PLACE_FEATURES,
    *("known", "known_phrase", "anchors", "popularity", "lower_in_wikipedia", "sure_name"),
    *("sure_name_in_lower_case", "sure_name_opening", "is_title", "common_noun", "part_of_title"),
    *("has_comma", "person", "location", "organization"),
)

_JOINERS = frozenset(("-", ".", "&", "'", "’", "'s", "’s", ",", ":", "!", "+"))
# A name of the table is skipped below these probabilities, or if it surely cuts a longer one.
_LEAST_PROBABILITY = 0.02
_LEAST_PROBABILITY_OF_A_COMMON_WORD = 0.3
_SURE_CUT = 0.7
_NO_PLACE = (0,) * len(PLACE_FEATURES)
_NUMBER, _GIVEN_NAME, _TIME = map(int, (TokenKind.NUMBER, WordClass.GIVEN_NAME, WordClass.TIME))
_DEMONYM = int(WordClass.DEMONYM)
_MODIFIERS = frozenset(
    map(int, (WordClass.CONNECTOR, WordClass.TITLE, WordClass.DIRECTION, WordClass.AREA_WORD))
)


class Spot(NamedTuple):
    span: Span
    type: str | None  # None if no CRF proposed the span
    name: Name | None
    features: tuple[float, ...]  # shorter if the alias table lacks the span
    place: Mention | None = None  # the place model's, of the same span
    is_added: bool = False  # its name is in a user's list


def spots(
    words: Sequence[Word],
    readings: dict[str, Reading],
    places: Mapping[Span, Mention],
    base: KnowledgeBase,
) -> Iterator[Spot]:
    recognised = combined(list(readings.values()), words)
    for span in _display_names(words):
        recognised.setdefault(span, MISC)
    keys = [base.word_key(word.text) for word in words]
    aliases = {(left, right): x for left, right, x in base.phrases.matches(keys, LONGEST_NAME)}
    tweets, edited, caseless = [readings[name].outside() for name in (TWEETS, EDITED, CASELESS)]
    outside, continued = list(map(min, tweets, caseless)), readings[TWEETS].continued
    lower_case_share = 1 - capital_share(words)
    titles = _titles_over(words, aliases, base)
    place_of = {at: span for span in places for at in range(*span)}
    for span in dict.fromkeys([*recognised, *aliases, *places]):
        (left, right), type_, place = span, recognised.get(span), places.get(span)
        probability = 1.0 if type_ or place else 1 - min(outside[left:right])
        if probability < _LEAST_PROBABILITY:
            continue
        own, name = words[left:right], base.name(aliases[span]) if span in aliases else None
        is_unsure = not (type_ or place)
        if (
            name
            and name.seen_lower > name.seen / 2
            and probability < _LEAST_PROBABILITY_OF_A_COMMON_WORD
        ):
            continue
        # The CRFs often take in the word before a name: "downtown Bozeman", "Senator Hatch".
        is_modified = left > 0 and _is_modifier(words[left - 1]) and not own[0].starts_line
        cut = max(continued(left) * (not is_modified), continued(right))
        if is_unsure and (cut > _SURE_CUT or not _is_one_piece(own)):
            continue
        first, last, is_phrase = own[0], own[-1], right - left > 1
        is_capitalised = not (first.text.islower() or last.text.islower())
        features: tuple[float, ...] = (
            *(1, type_ is not None, _log_odds(max(tweets[left:right]))),
            *(_log_odds(max(edited[left:right])), _log_odds(max(caseless[left:right]))),
            *(
                cut,
                is_phrase,
                is_capitalised * lower_case_share * (is_phrase or not first.starts_sentence),
            ),
            *(last.end - first.start <= 2, min([x.usage[2] for x in own]) / 5, first.in_hashtag),
            *(not is_phrase and first.usage[5] == _GIVEN_NAME, last.usage[5] == _TIME),
            *(continued(left) * is_modified, is_phrase and not name and _is_modifier(first)),
            _is_hyphen(words, left - 1) or _is_hyphen(words, right),
            not is_phrase and first.text.isupper() and len(first.text) > 2 and lower_case_share,
            not is_phrase and first.usage[5] == _DEMONYM,
            any(x != span and x[0] <= left and right <= x[1] for x in titles.get(left, ())),
            *(
                _place_features(span, span in titles.get(left, ()), places, place_of)
                if places
                else _NO_PLACE
            ),
        )
        if name:
            features += _alias_features(name, own, base)
        yield Spot(span, type_, name, features, place)


def handle_spots(words: Sequence[Word], base: KnowledgeBase) -> Iterator[Spot]:
    """Make each handle a PERSON, as the thesis's rule does."""
    handles = [(at, at + 1) for at, word in enumerate(words) if word.kind == TokenKind.HANDLE]
    for left, right in (*handles, *_display_names(words)):
        keys = [base.word_key(word.text) for word in words[left:right]]
        whole = [x for a, b, x in base.phrases.matches(keys, LONGEST_NAME) if b - a == len(keys)]
        yield Spot((left, right), PERSON, base.name(whole[0]) if whole else None, ())


def _display_names(words: Sequence[Word]) -> Iterator[Span]:
    named = [at for at, word in enumerate(words) if word.in_display_name]
    for _, run in groupby(named, lambda at: words[at].start):
        positions = list(run)
        yield positions[0], positions[-1] + 1


def _titles_over(
    words: Sequence[Word], aliases: Mapping[Span, int], base: KnowledgeBase
) -> dict[int, list[Span]]:
    """For each word, the capitalised phrases over it that are an article's own name."""
    titles: dict[int, list[Span]] = {}
    for (left, right), alias in aliases.items():
        own = words[left:right]
        if len(own) > 1 and own[0].text[0].isupper() and own[-1].text[0].isupper():
            top = base.name(alias).senses[0]
            is_proper = top.form <= REDIRECT and not base.is_common_noun(top.entity)
            # In "Austin, Texas" each word is a name.
            if is_proper and _is_one_piece(own) and not any(x.text in ",:" for x in own):
                for at in range(left, right):
                    titles.setdefault(at, []).append((left, right))
    return titles


def _is_modifier(word: Word) -> bool:
    return word.usage[5] in _MODIFIERS


def _is_hyphen(words: Sequence[Word], at: int) -> bool:
    """Whether there is one that joins two words."""
    if not 0 < at < len(words) - 1 or words[at].text != "-":
        return False
    return words[at - 1].end == words[at].start and words[at].end == words[at + 1].start


def is_one_line(words: Sequence[Word]) -> bool:
    return not any(word.starts_line for word in words[1:])


def _is_one_piece(words: Sequence[Word]) -> bool:
    sources = {word.start if word.in_display_name else -1 for word in words}
    is_unbroken = len(sources) == 1 and is_one_line(words)
    return is_unbroken and all(x.kind <= _NUMBER or x.text in _JOINERS for x in words)


def _place_features(
    span: Span, is_title: bool, places: Mapping[Span, Mention], place_of: Mapping[int, Span]
) -> tuple[float, ...]:
    if place := places.get(span):
        return place.confidence, place.confidence * bool(place.link), 0, 0
    inside = held = 0.0
    for other in {place_of[at] for at in range(*span) if at in place_of}:
        if span[0] <= other[0] and other[1] <= span[1]:
            held += places[other].confidence * (other[1] - other[0]) / (span[1] - span[0])
        else:
            inside = max(inside, places[other].confidence)
    return 0, 0, inside, held * (not is_title)


def _alias_features(name: Name, words: Sequence[Word], base: KnowledgeBase) -> tuple[float, ...]:
    top, first = name.senses[0], words[0]
    popularity, is_common_noun = base.entities.item(top.entity)
    type_ = base.type_of(top.entity)
    lower_share = (name.seen_lower + 0.1) / (name.seen + 1)
    certainty = min(log1p(name.anchors + name.seen) / 3, 1) * (1 - lower_share) ** 4
    return (
        *(
            1,
            len(words) > 1,
            log1p(name.anchors) / 3,
            log1p(popularity) / 3,
            lower_share,
            certainty,
        ),
        *(certainty * first.text.islower(), certainty * first.starts_sentence),
        *(top.form == TITLE, is_common_noun, top.form == PART),
        any(word.text in ",:" or word.follows_gap for word in words[1:]),
        *(type_ == PERSON, type_ == LOCATION, type_ == ORGANIZATION),
    )


def _log_odds(outside: float) -> float:
    return log((1.01 - outside) / (0.01 + outside)) / 2
