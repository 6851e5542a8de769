"""Takes the reposts out of a batch, and leaves the rest fit for the direct way to JSON Lines."""

from dataclasses import replace
from itertools import compress

from jorl._core.post import NoPost
from jorl._core.post_columns import PostColumns
from jorl._io.readers.platforms.platform import REPOST
from jorl._io.readers.posts import Block, Part, items_of
from jorl._io.readers.reposts import are_reposts


def sifted(batch: list[Part]) -> tuple[list[Part], list[bool]]:
    """The parts to give to `direct_lines`, and whether each of the batch's records is in them."""
    parts: list[Part] = []
    are_kept: list[bool] = []
    for part in batch:
        if isinstance(part, Block) and (columns := part.columns()):
            kept = [not x for x in are_reposts(part.records.all(), columns.text)]
            rest = PostColumns(*(list(compress(column, kept)) for column in columns))
            parts.append(replace(part, sifted=rest))
        else:
            items = list(items_of([part]))
            kept = [not (isinstance(x, NoPost) and x == REPOST) for x in items]
            parts += compress(items, kept)
        are_kept += kept
    return parts, are_kept
