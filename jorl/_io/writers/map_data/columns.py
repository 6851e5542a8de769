"""Every post's time and mentions as columns of numbers, which the page filters and counts."""

from array import array
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from math import ceil
from random import Random
from typing import Any, Self

import numpy as np

from jorl._io.writers.map_data.names import LEFT_OUT, Names
from jorl._io.writers.map_data.packing import Integers, column
from jorl._io.writers.map_data.spool import Spool, Spooled

MAX_MENTIONS = 1_200_000

_SHARE_OF_RARE = 1 / 3  # of the mentions, for places that are counted in full
_NO_TIME = 2**62  # sorts last


@dataclass(frozen=True)
class Columns:
    """Posts are in time order, and those with no time come last, as they were read."""

    # For each post:
    seconds: Integers
    weights: Integers  # how many posts it stands for
    sizes: Integers  # its number of mentions
    texts_at: Integers
    # For each mention, post after post:
    names: Integers
    confidences: Integers

    step: int  # 1 while all mentions fit; past that, one post in so many stands for the rest

    @classmethod
    def of(cls, spool: Spool, names: Names, lost: Counter[str], share: float) -> Self:
        """`lost` counts the mentions whose place, unlinked name or words are not in `names`.

        `share` is how much of their usual room the mentions get.
        """
        most = share * MAX_MENTIONS
        step = 1 if spool.mentions <= most else ceil(spool.mentions / (most * (1 - _SHARE_OF_RARE)))
        seconds, texts_at = array("q"), array("q")
        weights, sizes, numbers, confidences = (array("i") for _ in range(4))
        for post, weight in _counted(spool, names, step, most * _SHARE_OF_RARE):
            own = [names.number(place, words) for place, words, _ in post.mentions]
            for number, (place, words, _) in zip(own, post.mentions, strict=True):
                if number == LEFT_OUT:
                    lost["places" if place else "unlinked"] += weight
                elif words and place and names.senses[number] == number:
                    lost["words"] += weight
            if own.count(LEFT_OUT) == len(own):
                continue
            seconds.append(_NO_TIME if post.seconds is None else post.seconds)
            texts_at.append(post.text_at)
            weights.append(weight)
            sizes.append(len(own))
            numbers.extend(own)
            confidences.extend(confidence for _, _, confidence in post.mentions)
        order = np.argsort(seconds, kind="stable")
        by_mention = np.argsort(np.repeat(seconds, sizes), kind="stable")
        return cls(
            seconds=np.asarray(seconds)[order],
            weights=np.asarray(weights)[order],
            sizes=np.asarray(sizes)[order],
            texts_at=np.asarray(texts_at)[order],
            names=np.asarray(numbers)[by_mention],
            confidences=np.asarray(confidences)[by_mention],
            step=step,
        )

    def to_dict(self) -> dict[str, Any]:
        times = self.seconds[self.seconds != _NO_TIME]
        return {
            "posts": len(self.sizes),
            "mentions": len(self.names),
            "timed": len(times),
            "firstTime": int(times[0]) if len(times) else 0,
            "timeSteps": column(np.diff(times, prepend=times[:1])),
            "weights": column(self.weights),
            "sizes": column(self.sizes),
            "names": column(self.names),
            "confidences": column(self.confidences),
        }


def _counted(spool: Spool, names: Names, step: int, room: float) -> Iterator[tuple[Spooled, int]]:
    """The posts to count, each with its weight. Those of rare places get `room` mentions."""
    if step == 1:
        yield from ((post, 1) for post in spool)
        return
    # A post comes with its other mentions, and is likelier to name a rare place if it has many.
    usual_size = sum(len(post.mentions) ** 2 for post in spool) / spool.mentions
    rare, rng = names.rarest(room / usual_size), Random(0)
    seen = pick = 0
    for post in spool:
        if len(post.mentions) <= room and any(x[0] in rare for x in post.mentions):
            room -= len(post.mentions)
            yield post, 1
            continue
        # One at random from each `step` in a row: even over the file, and in step with no cycle.
        if seen % step == 0:
            pick = int(rng.random() * step)
        if seen % step == pick:
            yield post, step
        seen += 1
