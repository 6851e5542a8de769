from dataclasses import replace

import pytest

from jorl._io.writers.explanation import explanation
from jorl._kernel.core import Segment
from jorl._places.explanation import Explainer
from jorl._places.rules.rule import Rule
from tests.support import FIXTURES, json_lines


def test_every_varied_post_is_explained(default_model):
    posts = json_lines((FIXTURES / "varied-posts.jsonl").read_text(encoding="utf-8"))
    explained = [explanation(default_model, x["text"], None) for x in posts[::3]]
    blocks = [block for text in explained for block in text.split("\n\n")]
    no_places = [x for x in blocks if x.partition("\n")[0].endswith("is no place")]
    # A name may have no candidate at all, if each of its rows is a long shot.
    assert {"Its best candidate" in x for x in no_places} == {False, True}
    assert not any("is pruned" in text for text in explained)


def test_a_pruned_place_is_called_so(default_model):
    model = replace(default_model, weights=replace(default_model.weights, floors=[1e9] * 3))
    assert '"Houston" is a place by all its features, but is pruned' in explanation(
        model, "flooding near Houston", None
    )


def test_a_rule_is_named_as_the_reason(default_model):
    model = default_model.with_rules([Rule("Houston", None), Rule("Paris", "geonames:4717560")])
    text = explanation(model, "flooding near Houston and Paris", None)
    assert '"Houston" is no place, by a rule' in text
    assert '"Paris" follows a rule' in text
    assert "pruned" not in text


def test_nearby_mentions_give_the_same_scores_as_the_whole_post(default_model):
    text = "from Paris to Salem, Athens, Dover, Troy, Milan, Oxford, York, Bristol, Lima and Perth"
    decoder = default_model.decoder()
    _, structure, spans = decoder.inspect(text, as_decoded=True)
    rows = {(left, right): found for left, right, _, found in spans}
    named = [at for at, step in enumerate(structure) if step[2] != Segment.O]
    assert len(named) > 9

    def whole(at, row):
        changed = [*structure[:at], (*structure[at][:2], Segment.POI, row), *structure[at + 1 :]]
        return sum(weight for _, weight, *_ in decoder.features(text, changed))

    for at, decision in zip(named, Explainer(default_model, text, ()).decisions(), strict=True):
        scores = sorted(whole(at, row) for row in (*rows[structure[at][:2]], -1))
        given = sorted(x.score for x in decision.candidates)
        assert [x - given[0] for x in given] == pytest.approx([x - scores[0] for x in scores])
