"""The steps of a review, which are kept beside its labels so that each can be undone."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from secrets import token_hex

import msgspec

from jorl._core.errors import JorlError
from jorl._service.review.passages import Span
from jorl._service.review.sample import Precision


@dataclass
class RuleChange:
    text: str
    id: str | None
    replaced: tuple[str, str | None] | None = None  # the text and id of the name's earlier rule


@dataclass
class Draw:
    sample: str  # its fingerprint
    number: int
    precision: Precision = field(default_factory=Precision)  # with this step


@dataclass
class Step:
    summary: str
    post: str
    span: Span | None  # of the mention that was asked about
    before: str | None  # the post's line in the labels
    after: str | None
    is_skip: bool = False
    rule: RuleChange | None = None
    draw: Draw | None = None
    id: str = field(default_factory=lambda: token_hex(8))


def decode_steps(path: Path, data: bytes) -> list[Step]:
    try:
        return [msgspec.convert(json.loads(line), Step) for line in data.splitlines()]
    except (ValueError, msgspec.ValidationError):
        raise JorlError(
            f"{path} is not the history of a review. Move it away: the labels and the rules do "
            "not need it, but what was answered before can then not be undone."
        ) from None


def encode_steps(steps: list[Step]) -> bytes:
    # msgspec's own JSON refuses the halves of emoji that cut posts hold.
    return "".join(json.dumps(msgspec.to_builtins(x)) + "\n" for x in steps).encode()
