"""Splits a string that names several places into a part for each, the present place first."""

from collections.abc import Sequence
from dataclasses import dataclass

from jorl._places.geocoding.terms import Term
from jorl._places.geocoding.words import Gap, Word, listed


@dataclass(frozen=True, slots=True)
class Part:
    words: range
    rank: tuple[int, int]  # the lowest is where the writer is now


def split_parts(words: Sequence[Word], terms: Sequence[Term]) -> list[Part]:
    """The parts, best first. One that denies its place ("not in Kansas") is left out."""
    in_names = {at for x in terms if len(x.span) > 1 and x.is_full_name for at in x.span}
    # The empty string stands for a word that is no marker here.
    markers = [
        "" if at in in_names or _is_code(words, at) else word.english
        for at, word in enumerate(words)
    ]
    parts, first, moves, is_denied = [], 0, 0, False
    for at in range(1, len(words) + 1):
        if at < len(words) and not _starts_part(words, markers, at):
            continue
        own = set(markers[first:at])
        moves += first > 0 and (words[first].gap == Gap.ARROW or markers[first] in listed("moving"))
        is_denied = bool(own & listed("denying")) or (is_denied and words[first].gap == Gap.SPACE)
        if not is_denied:
            tense = bool(own & listed("past")) - bool(own & listed("present"))
            is_joined = markers[first] in listed("joining") | listed("moving")
            parts.append(Part(range(first + is_joined, at), (tense, -moves)))
        first = at
    return sorted((part for part in parts if part.words), key=lambda part: part.rank)


def _ends_field(words: Sequence[Word], at: int) -> bool:
    return at + 1 == len(words) or words[at + 1].gap != Gap.SPACE


def _is_code(words: Sequence[Word], at: int) -> bool:
    """Whether it is the "or" of "portland or" and of "Bend, OR 97701"."""
    return len(words[at].folded) == 2 and (
        _ends_field(words, at) or words[at].written.isupper() or words[at + 1].folded.isdigit()
    )


def _starts_part(words: Sequence[Word], markers: list[str], at: int) -> bool:
    if words[at].gap >= Gap.LIST or markers[at] in listed("joining") | listed("moving"):
        return True
    tenses = listed("past") | listed("present")
    if markers[at - 1] in tenses:  # "Texas born, ..."
        return words[at].gap == Gap.COMMA
    opens = markers[at] in tenses and not _ends_field(words, at)
    return opens or (markers[at] in listed("denying") and words[at].gap == Gap.COMMA)
