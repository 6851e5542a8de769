"""Finds the streets that a post may name, and how surely each is written as one."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import lru_cache

from jorl._gazetteer.streets import words
from jorl._gazetteer.streets.table import Streets
from jorl._gazetteer.streets.words import compass_points, hash_of, type_code
from jorl._kernel.core import NameTrait
from jorl._places.locating.streets.post import Terms

_CACHED_CORES = 4096
_TYPES_AFTER, _TYPES_BEFORE = words.TYPE_AFTER | words.PLURAL, words.TYPE_BEFORE | words.PLURAL
_MOST_ARTICLES = 2  # "rue de la Paix"
_LAST_HOUR = 24
_SHORT_WORD = 2
_IS_ROUTE, _HAS_GLUED_TYPE = int(NameTrait.IS_ROUTE), int(NameTrait.HAS_GLUED_TYPE)


class Look(Enum):
    """How a street is written, the surest first."""

    FULL = auto()  # "Elm St", "SW 119", "I-35"
    WHOLE = auto()  # a rare name that has no type; "Main"; "N Elm"
    ORDINAL = auto()
    RARE = auto()  # "Tidwell"
    ROUTE_NUMBER = auto()  # "249"
    FAMILIAR = auto()  # "Smith", "Park"
    AREA = auto()  # "Texas"
    EVERYDAY = auto()  # "park"
    NUMBER = auto()
    LETTER = auto()
    STEM = auto()  # "Land" for Landstrasse


@dataclass(slots=True)
class Match:
    first: int  # terms
    stop: int
    look: Look
    is_numbered: bool
    is_common: bool  # many towns have such a street
    type: int = 0  # the code of the one that is written
    streets_by_type: dict[int, frozenset[int]] = field(default_factory=dict)

    @property
    def streets(self) -> frozenset[int]:
        return frozenset().union(*self.streets_by_type.values())


_Name = tuple[int, int, int]  # a type, directions and traits


class Matcher:
    def __init__(self, streets: Streets) -> None:
        self._streets = streets
        self._names = lru_cache(_CACHED_CORES)(self._read_names)

    def matches(self, terms: Terms, cores: Iterable[tuple[int, int, int, int]]) -> list[Match]:
        """In text order. One inside another is left out: "Landstrasse" in "Alte Landstrasse"."""
        found: dict[tuple[int, int], Match] = {}
        for first, stop, *names in cores:
            for name, streets in self._names(*names).items():
                is_route = name[2] & _IS_ROUTE
                if match := (_as_route if is_route else _as_street)(terms, first, stop, name):
                    known = found.setdefault((match.first, -match.stop), match)
                    if _rank(match) < _rank(known):
                        known = found[match.first, -match.stop] = match
                    if _rank(match) == _rank(known):
                        known.look = min(known.look, match.look, key=lambda look: look.value)
                        earlier = known.streets_by_type.get(name[0], frozenset())
                        known.streets_by_type[name[0]] = streets | earlier
        return list(_outermost(found[span] for span in sorted(found)))

    def _read_names(self, first: int, stop: int) -> dict[_Name, frozenset[int]]:
        found: dict[_Name, set[int]] = {}
        for _, street, type_, directions, traits in self._streets.names_between(first, stop):
            found.setdefault((type_, directions, traits), set()).add(street)
        return {name: frozenset(streets) for name, streets in found.items()}


def _rank(match: Match) -> int:
    """Of several readings of the same words, only those of the lowest rank count."""
    return {Look.FULL: 0, Look.STEM: 2}.get(match.look, 1)


def _outermost(matches: Iterable[Match]) -> Iterator[Match]:
    reach = 0
    for match in matches:
        if match.stop > reach:
            reach = match.stop
            yield match


def _as_route(terms: Terms, first: int, stop: int, name: _Name) -> Match | None:
    prefix, own, is_marked = first - 1, name[0], True
    if terms.has(first, words.ORDINAL) or _runs_on(terms, stop):
        return None
    if own == type_code(terms[prefix]) and _is_prefix(terms, prefix):
        first -= 1
    elif terms.has(prefix, words.ROUTE) and _is_prefix(terms, prefix):
        if own and not terms.has(prefix, words.ANY_ROUTE):
            return None
        first -= 1
    elif not own and _is_states_code(terms, prefix):
        first -= 1
    elif _runs_on(terms, first, prefix):
        return None
    else:
        is_marked = False
    if terms[stop].hash in (hash_of("hwy"), hash_of("fwy")):
        stop, is_marked = stop + 1, True
    elif terms.has(stop, _TYPES_AFTER) and not is_marked:
        return None
    is_marked |= terms.has(stop, words.TRAVEL)
    if (span := _with_directions(terms, first, stop, name[1])) is None:
        return None
    if not name[1] and terms.has(stop, words.DIRECTION) and not terms.has(stop, words.JOINER):
        span = first, stop + 1  # the way that the traffic goes
        is_marked |= terms.has(stop, words.ATTACHED)
    number = terms.written(first)
    is_small = number.isdecimal() and len(number) < 3 and int(number) <= _LAST_HOUR
    bare = Look.NUMBER if is_small else Look.ROUTE_NUMBER
    return Match(*span, Look.FULL if is_marked else bare, True, False)


def _is_prefix(terms: Terms, at: int) -> bool:
    """Not so the words of "a 13 year old" and "give us 59"."""
    is_tight = terms.has(at + 1, words.ATTACHED | words.AFTER_HYPHEN)
    is_word = terms.written(at) in ("a", "us", "i")
    return is_tight or not is_word


def _is_states_code(terms: Terms, at: int) -> bool:
    """As in "OK-9", for State Highway 9."""
    code = terms.written(at)
    is_joined = terms.text[terms[at].end : terms[at + 1].start] == "-"
    return is_joined and len(code) == 2 and code.isupper() and not terms.has(at, words.AFFIX)


def _runs_on(terms: Terms, at: int, other: int | None = None) -> bool:
    """Whether a number is only part of a word: "5pm", "S3". `at` is the later of the two terms."""
    other = at if other is None else other
    known = words.AFFIX | words.MARK | words.TRAVEL | words.SLASH | words.AND | words.AT
    is_unspaced = terms.written(other)[:1] > "\u2e80"
    return terms.has(at, words.ATTACHED) and not (terms.has(other, known) or is_unspaced)


def _as_street(terms: Terms, first: int, stop: int, name: _Name) -> Match | None:
    own, directions, traits = name
    is_numbered = terms.has(first, words.NUMERAL)
    if is_numbered and (_runs_on(terms, stop) or _runs_on(terms, first, first - 1)):
        return None
    if is_numbered and terms.has(first - 1, words.ROUTE) and _is_prefix(terms, first - 1):
        return None
    if (typed := _with_type(terms, first, stop, own)) is None:
        return None
    start, end, written_type = typed
    if (span := _with_directions(terms, start, end, directions)) is None:
        return None
    if terms.is_in(span[0] - 1, "prefixes") and not terms.is_edge(span[0]):
        return None
    is_letter = stop - first == 1 and not is_numbered and _is_letter(terms, first)
    if written_type and not (is_letter and terms.written(stop) in ("street", "road", "way")):
        look = Look.FULL
    elif is_letter:
        look = Look.LETTER
    elif span != (start, end) and is_numbered:
        look = Look.FULL
    else:
        look = _bare_look(terms, first, stop, name)
        is_raised = span != (start, end) and look in (Look.RARE, Look.FAMILIAR, Look.AREA)
        look = Look.WHOLE if is_raised else look
    is_common = is_numbered or bool(traits & ~_HAS_GLUED_TYPE)
    return Match(*span, look, is_numbered, is_common, written_type)


def _is_letter(terms: Terms, at: int) -> bool:
    written = terms.written(at)
    return len(written) <= _SHORT_WORD and written.isascii()


def _with_type(terms: Terms, first: int, stop: int, own: int) -> tuple[int, int, int] | None:
    """The span with its type, and that type's code. None if it has another type than its own."""
    before = first - 1
    while first - before <= _MOST_ARTICLES and terms.has(before, words.ARTICLE):
        before -= 1
    has_after, has_before = terms.has(stop, _TYPES_AFTER), terms.has(before, _TYPES_BEFORE)
    if has_after and type_code(terms[stop]) == own:
        return first, stop + 1, own
    if has_before and type_code(terms[before]) == own and not terms.has(stop, words.GLUED):
        return before, stop, own
    if has_after:
        is_added = not own and not terms.has(stop, words.GLUED)  # "Broadway St"
        return (first, stop + 1, 0) if is_added else None
    if has_before and before == first - 1 and not terms.has(before, words.TYPE_AFTER):
        return None if own else (before, stop, 0)
    return first, stop, 0


def _with_directions(terms: Terms, first: int, stop: int, own: int) -> tuple[int, int] | None:
    """The span with the directions that fit. None if there are only others."""
    sides = (first - 1, stop)
    points = [
        compass_points()[terms[x].hash] if terms.has(x, words.DIRECTION) else 0 for x in sides
    ]
    before, after = (bool(point) and not point & ~own for point in points)
    if own and any(points) and not (before or after):
        return None
    return first - before, stop + after


def _bare_look(terms: Terms, first: int, stop: int, name: _Name) -> Look:
    own, _, traits = name
    if traits & _HAS_GLUED_TYPE:
        return Look.STEM
    if terms.has(first, words.NUMERAL):
        is_date = terms.is_in(first - 1, "months") or terms.is_in(stop, "months")
        if is_date or not terms.has(first, words.ORDINAL):
            return Look.NUMBER
        return Look.EVERYDAY if terms.written(first)[0].islower() else Look.ORDINAL
    if traits & NameTrait.IS_USUAL:
        return Look.WHOLE if terms.has(first, words.CAPITALISED) else Look.FAMILIAR
    if traits & NameTrait.IS_AREA:
        return Look.AREA
    if traits & NameTrait.IS_EVERYDAY:
        is_name = any(terms.is_proper(at) for at in range(first, stop))
        return Look.EVERYDAY if not is_name else Look.RARE if stop - first > 1 else Look.FAMILIAR
    if traits & NameTrait.IS_PERSONAL:
        return Look.FAMILIAR
    return Look.RARE if own else Look.WHOLE
