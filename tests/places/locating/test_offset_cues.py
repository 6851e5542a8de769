"""Only a post with a cue is read, so each phrase that a pattern allows must hold one."""

from itertools import product

import pytest

from jorl._kernel.core import Cues
from jorl._places.locating.offsets.grammar import LANGUAGES, Slot, grammar_of


def fillers(grammar, slot):
    match slot:
        case "distance":
            return [f"75 {x}" for x in grammar.phrases("unit")]
        case "compass":
            return grammar.phrases("direction") + grammar.phrases("letters")
        case "capitals":
            return grammar.phrases("letters")
        case "part":
            return grammar.phrases("side")
        case "X":
            return ["Xyz"]
    return grammar.phrases(slot)


def phrases(grammar, pattern):
    """With and without each optional slot, and with each filler of one slot at a time."""
    slots = [*pattern.head, Slot("X", False), *pattern.tail]
    for kept in product(*([x.name, None] if x.is_optional else [x.name] for x in slots)):
        choices = [fillers(grammar, x) for x in kept if x]
        firsts = [x[0] for x in choices]
        for at, choice in enumerate(choices):
            yield from (" ".join([*firsts[:at], x, *firsts[at + 1 :]]) for x in choice)


@pytest.mark.parametrize("code", LANGUAGES)
def test_each_phrase_of_a_pattern_has_a_cue(code):
    grammar = grammar_of(code)
    cues = Cues((x, 1) for x in grammar.cues())
    texts = {x for y in grammar.patterns if y.kind != "none" for x in phrases(grammar, y)}
    assert len(texts) > 50
    assert sorted(x for x in texts if not cues.classes_in(x)) == []
