"""Labels for the mentions that jorl proposes, where a tagger is sure what they are."""

from collections.abc import Sequence
from typing import NamedTuple

from jorl._core.labels import Label

_SURE_OF_A_PLACE, _SURE_OF_ANOTHER_NAME = 0.8, 0.9
_HASHTAG_REACH = 12  # characters


class Piece(NamedTuple):
    """One of the tagger's tokens, with the probability of each tag: O, B-LOC, I-PER and so on."""

    start: int
    end: int
    tags: dict[str, float]

    def probability(self, *types: str) -> float:
        return sum(share for tag, share in self.tags.items() if tag.endswith(types))


def silver_labels(
    text: str, proposed: Sequence[tuple[int, int]], pieces: Sequence[Piece]
) -> list[Label]:
    """Whatever else either takes for a place is ignored."""
    labels = []
    for start, end in proposed:
        first = next((x for x in pieces if x.start < end and start < x.end), Piece(start, end, {}))
        is_other = first.probability("PER", "ORG", "MISC") > _SURE_OF_ANOTHER_NAME
        if not (is_other and _is_written_as_in_news(text, start, end)):
            labels.append(Label(start, end, ignore=first.probability("LOC") <= _SURE_OF_A_PLACE))
    labels += [
        Label(piece.start, piece.end, ignore=True)
        for piece in pieces
        if max(piece.tags, key=piece.tags.__getitem__).endswith("LOC")
        and not any(x.start < piece.end and piece.start < x.end for x in labels)
    ]
    return sorted(labels, key=lambda label: label.start)


def _is_written_as_in_news(text: str, start: int, end: int) -> bool:
    """The tagger learned from news, and misreads other cases and hashtags."""
    in_hashtag = "#" in text[max(0, start - _HASHTAG_REACH) : start]
    return text[start].isupper() and not text[start:end].isupper() and not in_hashtag
