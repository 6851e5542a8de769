"""What the page sends."""

from dataclasses import dataclass, field
from typing import Literal

from jorl._service.review.passages import Span
from jorl._service.review.walks import Walk

Action = Literal["show", "place", "no_place", "skip", "no_other_place", "undo"]


@dataclass(frozen=True)
class Request:
    """It names its post and span, so that it can never apply to another.

    `scope` is that of an answer: `one` use; `every` use; every use if that seems `safe`, and else
    the page asks; or the page is to `ask` in any case.
    """

    action: Action
    walk: Walk = field(default_factory=Walk)
    post: str | None = None  # with `show`, None is the walk's own stop
    seen: str = ""
    was: Span | None = None  # the mention that was asked about; None for a missed one
    span: Span | None = None  # the words that the answer is about
    id: str | None = None
    scope: Literal["one", "every", "safe", "ask"] = "one"
    step: str | None = None  # to undo, or to extend to every use
