"""Parts a street's name into its core, its type and its directions: "N Main St" has "Main"."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from jorl._gazetteer.names import unqualified
from jorl._gazetteer.streets import words
from jorl._gazetteer.streets.familiarity import traits_of
from jorl._gazetteer.streets.words import Term, compass_points, street_words, type_code
from jorl._kernel.core import NameTrait, StreetLimit

_LONGEST_ROUTE_PREFIX = 3


class StreetName(NamedTuple):
    key: int  # of its core
    type: int
    directions: int
    traits: int


def street_names(name: str) -> Iterator[StreetName]:
    """Each way to read it: "Avenue Road" has a type at either end."""
    name = unqualified(name)
    terms = list(map(Term._make, street_words().terms(name)))
    first, stop, directions = _without_directions(terms)
    if first == stop or stop - first > StreetLimit.LONGEST_CORE:
        return
    if route := _route(name, terms, first, stop):
        at, code = route
        yield StreetName(street_words().key(name, at, stop), code, directions, NameTrait.IS_ROUTE)
        return
    for start, end, type_ in _cores(terms, first, stop):
        core = terms[start:end]
        traits = traits_of(name[core[0].start : core[-1].end])
        if type_ and type_.classes & words.GLUED:
            traits = NameTrait.HAS_GLUED_TYPE
        key = street_words().key(name, start, end)
        yield StreetName(key, type_code(type_) if type_ else 0, directions, traits)


def _without_directions(terms: Sequence[Term]) -> tuple[int, int, int]:
    """A direction stays if only a type would be left: "North Street", "Avenue N"."""
    first, stop, directions = 0, len(terms), 0

    def is_name(rest: Sequence[Term]) -> bool:
        types = words.TYPE_AFTER | words.TYPE_BEFORE | words.ROUTE
        return len(rest) > 1 or (len(rest) == 1 and not rest[0].classes & types)

    if terms and terms[-1].classes & words.DIRECTION and is_name(terms[:-1]):
        stop, directions = stop - 1, compass_points()[terms[-1].hash]
    if terms and terms[0].classes & words.DIRECTION and is_name(terms[1:stop]):
        first, directions = 1, directions | compass_points()[terms[0].hash]
    return first, stop, directions


def _route(name: str, terms: Sequence[Term], first: int, stop: int) -> tuple[int, int] | None:
    """Where the number of "I 35", "Highway 1A" or "16" stands, and the code of its prefix."""
    prefix, at = terms[first], first + (not terms[first].classes & words.NUMERAL)
    if at == stop or terms[at].classes & (words.NUMERAL | words.ORDINAL) != words.NUMERAL:
        return None
    if not all(x.classes & (words.ATTACHED | words.TRAVEL) for x in terms[at + 1 : stop]):
        return None
    if at == first or prefix.classes & words.ANY_ROUTE:
        return at, 0
    is_code = (
        prefix.end - prefix.start <= _LONGEST_ROUTE_PREFIX and not prefix.classes & words.AFFIX
    )
    is_code &= name[prefix.start : prefix.end].isupper()
    return (at, type_code(prefix)) if is_code or prefix.classes & words.ROUTE else None


def _cores(terms: Sequence[Term], first: int, stop: int) -> Iterator[tuple[int, int, Term | None]]:
    has_type = False
    if stop - first > 1 and terms[stop - 1].classes & words.TYPE_AFTER:
        has_type = True
        yield first, stop - 1, terms[stop - 1]
    if stop - first > 1 and terms[first].classes & words.TYPE_BEFORE:
        has_type, start = True, first + 1
        while start + 1 < stop and terms[start].classes & words.ARTICLE:
            start += 1
        yield start, stop, terms[first]
    if not has_type:
        yield first, stop, None
