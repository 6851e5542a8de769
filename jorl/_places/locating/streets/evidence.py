"""Whether joined names are meant as streets, which are named after people, trees and numbers.

A phrase needs enough points: for how each name is written, for the words that join and lead up to
them, and for a word such as "crash" close by.
"""

from jorl._gazetteer.streets import words
from jorl._places.locating.streets.matching import Look, Match
from jorl._places.locating.streets.post import PAIRING, PLACING, Terms

POINTS = {
    Look.FULL: 3,
    Look.ORDINAL: 2.5,
    **dict.fromkeys((Look.WHOLE, Look.RARE), 2),
    Look.ROUTE_NUMBER: 1.5,
    **dict.fromkeys((Look.FAMILIAR, Look.LETTER), 1),
    **dict.fromkeys((Look.AREA, Look.EVERYDAY, Look.NUMBER, Look.STEM), 0.5),
}
WEAK = (Look.EVERYDAY, Look.NUMBER, Look.LETTER)

_FOR_A_CROSSING, _FOR_A_STRETCH = 4, 3.5
_CORNER, _LED_BY_AT, _LED_BY_ON, _EVENT = 3, 1.5, 1, 1
_JOINED_AS_STREETS = 1  # by "at" or a slash, as the names of people seldom are
_WORDS_BETWEEN = -0.5
_ORDINAL_AND_NAME = 0.5  # little else is written as "19th and Telephone"
_WHOLE_POST = 1
_TWO_ORDINALS = 1.5  # for both: "1st and 2nd" are seldom streets
_CLOSE_TERMS = 3
_EVENT_TERMS = 25  # each way
_NAMES = (Look.FULL, Look.WHOLE, Look.RARE)


def is_crossing(
    terms: Terms, street: Match, other: Match, link: int, has_corner: bool, is_direct: bool
) -> bool:
    """`link` has the classes of the joining words; `is_direct` says that there are no others."""
    looks = street.look, other.look
    points = _TWO_ORDINALS if set(looks) == {Look.ORDINAL} else sum(map(POINTS.__getitem__, looks))
    if has_corner:
        points += _CORNER if link else Look.STEM not in looks  # "Ecke A B" has no joining word
    else:
        lead, is_pair = terms.lead(street.first), not link & PLACING
        if terms.is_in(street.first - 1, "only_direct"):  # "named after"
            lead &= ~PLACING
        is_at, is_led = bool(lead & PLACING), bool(lead & (PLACING | words.ON))
        if not (_starts(terms, street, is_led, is_pair) and _ends(terms, other, is_at and is_pair)):
            return False
        if not is_pair and other.look in WEAK and not (is_direct and other.look == Look.EVERYDAY):
            return False  # "at 5" is a time
        if not is_direct and street.look == Look.ROUTE_NUMBER and other.look not in _NAMES:
            return False  # a count: "around 70 hurt at Park"
        points += _LED_BY_AT if is_at else _LED_BY_ON * is_led
        points += _ORDINAL_AND_NAME * (is_direct and looks == (Look.ORDINAL, Look.FAMILIAR))
        points += _WHOLE_POST * (is_direct and other.stop - street.first == len(terms))
        if not is_direct:
            points += _WORDS_BETWEEN
        elif link & (words.AT | words.SLASH) and any(look in _NAMES for look in looks):
            points += _JOINED_AS_STREETS * (POINTS[street.look] > POINTS[Look.FAMILIAR])
    return _are_enough(terms, street, points, _FOR_A_CROSSING)


def is_stretch(terms: Terms, street: Match, start: Match, end: Match) -> bool:
    looks = street.look, start.look, end.look
    if Look.NUMBER in looks or street.look == Look.EVERYDAY:  # "between 5 and 6" is a time
        return False
    if not (_starts(terms, start, is_led=True, is_pair=True) and _ends(terms, end, is_led=True)):
        return False
    is_apart = max(start.first - street.stop, street.first - end.stop) > _CLOSE_TERMS
    points = sum(map(POINTS.__getitem__, looks)) + 2 * _WORDS_BETWEEN * is_apart
    return _are_enough(terms, start, points, _FOR_A_STRETCH)


def _are_enough(terms: Terms, match: Match, points: float, least: float) -> bool:
    if not least - _EVENT <= points < least:
        return points >= least
    around = range(match.first - _EVENT_TERMS, match.stop + _EVENT_TERMS)
    return any(terms.is_in(at, "events") for at in around)


def _starts(terms: Terms, match: Match, is_led: bool, is_pair: bool) -> bool:
    """Whether the first name is not just a word of what comes before it."""
    before = match.first - 1
    if match.look in (Look.FULL, Look.WHOLE):
        return True
    if _is_fragment(terms, match):
        return False
    if match.look in WEAK:
        has_article = terms.has(before, words.ARTICLE)
        return (is_led and not has_article) or (is_pair and terms.has(before, words.MARK))
    return terms.is_edge(match.first) or terms.is_listed(before) or not terms.is_proper(before)


def _ends(terms: Terms, match: Match, is_led: bool) -> bool:
    """Whether the last name is not just the start of what follows it."""
    after = match.stop
    if match.look in _NAMES:
        return True
    if _is_fragment(terms, match):
        return False
    if terms.is_edge(after):
        return not (match.is_numbered and terms.written(after) in ("%", "/"))
    if match.look in WEAK:
        is_joined = terms.has(after, PAIRING | PLACING | words.ON) or terms.is_in(after, "in")
        return is_led and (match.look == Look.EVERYDAY or is_joined)
    if terms.may_follow_a_name(after):
        return True
    if match.is_numbered:  # or it counts what follows
        return (is_led and match.look == Look.ORDINAL) or terms.is_proper(after)
    return not terms.is_proper(after)


def _is_fragment(terms: Terms, match: Match) -> bool:
    is_small = match.look == Look.LETTER and not terms.has(match.first, words.CAPITALISED)
    return is_small or match.look == Look.STEM
