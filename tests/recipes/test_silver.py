"""What becomes of a proposed mention, given the tagger's opinion of it."""

import pytest

from recipes.places.silver import Piece, silver_labels

PLACE, IGNORED, NO_PLACE = [(0, 5, False)], [(0, 5, True)], []


def outcome(text, proposed, pieces):
    return [(x.start, x.end, x.ignore) for x in silver_labels(text, proposed, pieces)]


@pytest.mark.parametrize(
    ("text", "tags", "expected"),
    [
        ("Leeds floods", {"B-LOC": 0.6, "I-LOC": 0.3, "O": 0.1}, PLACE),
        ("Leeds won", {"B-ORG": 0.7, "B-PER": 0.25, "B-LOC": 0.05}, NO_PLACE),
        ("Leeds news", {"B-ORG": 0.6, "B-LOC": 0.4}, IGNORED),
        ("leeds is wet", {"O": 1.0}, IGNORED),
        ("LEEDS IS WET", {"B-ORG": 1.0}, IGNORED),
    ],
)
def test_only_a_sure_tagger_decides(text, tags, expected):
    assert outcome(text, [(0, 5)], [Piece(0, 5, tags)]) == expected


def test_a_hashtag_is_never_ruled_out():
    assert outcome("#Leeds", [(1, 6)], [Piece(1, 6, {"B-ORG": 1.0})]) == [(1, 6, True)]


def test_a_place_that_only_the_tagger_found_is_ignored():
    pieces = [Piece(0, 4, {"B-LOC": 0.9, "O": 0.1}), Piece(5, 7, {"B-LOC": 0.1, "O": 0.9})]
    assert outcome("Oola is wet", [], pieces) == [(0, 4, True)]
