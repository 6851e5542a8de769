import pytest

from jorl._kernel.core import Cues, rough_words


def test_rough_words():
    text = "49km to Champérico, @a_b http://t.co/x 東京 İzmir’de"
    words = [
        "49",
        "km",
        "to",
        "Champérico",
        ",",
        "@a_b",
        "http://t.co/x",
        "東",
        "京",
        "İzmir",
        "’",
        "de",
    ]
    assert [text[start:end] for start, end, _ in rough_words(text)] == words


@pytest.mark.parametrize(
    ("text", "classes"),
    [
        ("120KM away", 1),
        ("km 120", 0),
        ("cote\u0301", 2),
        ("CÔTÉ 5 km", 3),
        ("off coast", 4),
        ("off the New South Wales north coast", 4),
        ("off one two three four five six seven coast", 0),
        ("off", 0),
        ("", 0),
    ],
)
def test_cues_ignore_case_accents_and_which_digits(text, classes):
    assert Cues([("0 km", 1), ("côté", 2), ("off * coast", 4)]).classes_in(text) == classes
