"""What the place model finds in a post, set against the words that the recognisers read."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from jorl._core.post import Post
from jorl._core.results import Mention
from jorl._entities.cleaning import MARKUP, Word
from jorl._entities.recognisers import Span
from jorl._gazetteer.lookup import Lookup
from jorl._places.linker import Linker
from jorl._places.model import Model

_ALTERNATIVES = 3


@dataclass(frozen=True)
class PlaceModel:
    linker: Linker
    lookup: Lookup  # of its gazetteer

    def places(self, post: Post, words: Sequence[Word]) -> dict[Span, Mention]:
        """The post's places that start and end where its words do."""
        mentions = self.linker.link(post, alternatives=_ALTERNATIVES).mentions
        if not mentions:
            return {}
        own = [
            (at, x)
            for at, x in enumerate(words)
            if not (x.kind in MARKUP or x.in_display_name or x.text.startswith("#"))
        ]
        firsts, stops = {x.start: at for at, x in own}, {x.end: at + 1 for at, x in own}
        spans = (((firsts.get(x.start, -1), stops.get(x.end, -1)), x) for x in mentions)
        return {
            (left, right): mention
            for (left, right), mention in spans
            if 0 <= left < right and not any(x.starts_line for x in words[left + 1 : right])
        }


@cache
def default_place_model() -> PlaceModel:
    """One for the process. The entity weights are tuned to its confidences, so it is no option."""
    model = Model.load()
    return PlaceModel(Linker(model), Lookup(model.gazetteer))
