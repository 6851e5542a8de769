from dataclasses import replace

from jorl._io.writers.explanation import explanation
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
