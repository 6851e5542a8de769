"""What bulk linking writes for each record of a drop, in the records' order."""

import json
from collections.abc import Iterable, Iterator
from itertools import repeat

from jorl._core.post import FilePost, NoPost
from jorl._io.batches import LinkBatch, batches, linked
from jorl._io.direct import direct_lines
from jorl._io.readers.platforms.platform import REPOST
from jorl._io.readers.posts import Part
from jorl._io.sifting import sifted
from jorl._io.writers.jsonl import json_line

# A record's line of output; its number of mentions, or None if it is no post; its `ignored`.
Written = tuple[bytes, int | None, tuple[str, ...]]

A_REPOST: Written = b"", None, (REPOST.kind,)


def written_records(
    parts: Iterable[Part], link: LinkBatch, key: str, drops_reposts: bool
) -> Iterator[Written]:
    direct = direct_lines(link)
    for batch in batches(parts):
        rest, are_kept = sifted(batch) if drops_reposts else (batch, [])
        if lines := direct(rest):
            posts: Iterator[Written] = zip(*lines, repeat(()), strict=False)
            # A drop is resumed after a number of records, so each repost keeps its place.
            yield from (next(posts) if x else A_REPOST for x in are_kept) if are_kept else posts
            continue
        in_order, _, results = linked(batch, link)
        answers = iter(results)
        for item in in_order:
            if isinstance(item, FilePost):
                yield json_line(result := next(answers)), len(result.mentions), item.ignored
            elif isinstance(item, NoPost):
                yield A_REPOST if item == REPOST else (b"", None, ())
            else:
                inside = {} if item.source == key else {"file": item.source}
                rejection = json.dumps({"line": item.number, "reason": item.problem, **inside})
                yield f"{rejection}\n".encode(), None, ()
