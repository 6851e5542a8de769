import pytest

from jorl import Link, Mention, Result
from jorl._io.writers.text import highlighted

LTR, RTL, POP = "\u2066", "\u2067", "\u2069"
NAME = "القاهرة"


def lines(text, name, colour=False):
    start, link = text.index(name), Link("7", name, "city", "EG", 30.0, 31.0)
    result = Result("1", text, (Mention(start, start + len(name), name, 0.9, link),))
    return highlighted(result, colour).splitlines()


@pytest.mark.parametrize(
    ("before", "opening"), [("في ", RTL), ("RT @ann: في ", RTL), ("", RTL), ("rain in ", LTR)]
)
def test_right_to_left_text_is_isolated(before, opening):
    assert lines(before + NAME, NAME) == [
        f"{opening}{before}[{NAME}]{POP}",
        f"  {RTL}[{NAME}]{POP}  0.90  {RTL}{NAME}{POP} (city, EG)  30.0000, 31.0000  7",
    ]
    assert lines(before + NAME, NAME, colour=True)[0].startswith(opening)


def test_other_text_is_unchanged_and_a_posts_own_marks_are_escaped():
    assert lines("в Москве", "Москве")[0] == "в [Москве]"
    assert lines(f"{POP}{NAME}", NAME)[0] == f"{RTL}\\u2069[{NAME}]{POP}"
