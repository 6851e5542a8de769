"""Labels outrank what was guessed without them."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from jorl._core.labels import NIL, LabeledPost
from jorl._core.post import as_points
from jorl._places.adaptation.survey import NO_MENTION, USE
from jorl._places.model import Model


def without_overruled_senses(model: Model, posts: Iterable[LabeledPost]) -> Model:
    """Leave to the weights each name whose sense the labels deny as often as they confirm it.

    A sense wins by its lead whatever the weights are, so training could not correct it.
    """
    if model.adaptation is None:
        return model
    decoder, votes = model.decoder(), Counter[int]()
    for post in posts:
        links = {(x.start, x.end): x.link for x in post.labels if x.link and not x.ignore}
        uses = np.frombuffer(decoder.uses(post.text, as_points(post.near)), USE)
        for name, start, end, row in uses[~uses["is_settled"]][["name", "start", "end", "row"]]:
            if row != NO_MENTION and (gold := links.get((start, end))):
                is_right = gold.accepts(model.gazetteer.link(int(row))) if row >= 0 else gold == NIL
                votes[int(name)] += 1 if is_right else -1
    senses = [
        x._replace(lead=0.0, former="") if x.key in votes and votes[x.key] <= 0 else x
        for x in model.adaptation.senses
    ]
    return replace(model, adaptation=replace(model.adaptation, senses=senses))
