"""The paper's global features: when they fire, and that each alone can decide."""

import numpy as np
import pytest

from jorl import Linker
from jorl._kernel.core import WEIGHT_SLOTS, Segment, Template
from tests.support import found, row_of, town_model, with_weights

FIGURE_4 = "watching Blackhat at Golden Village VivoCity excited"


def features(text, *mentions):
    """Each mention is a first token, a last token and an id; no other token is in a place."""
    model = town_model()
    steps = [(a, b, Segment.POI, row_of(model, id_) if id_ else -1) for a, b, id_ in mentions]
    return model.decoder().features(text, steps)


@pytest.mark.parametrize(
    ("template", "text", "fires_for", "not_for"),
    [
        ("UNDER_SEGMENTED", FIGURE_4, [(3, 5, None)], [(3, 4, None), (5, 5, None)]),
        (
            "IN_ADDRESS_OF_NEIGHBOUR",
            FIGURE_4,
            [(3, 4, "gv-vivo"), (5, 5, "vivo")],
            [(3, 4, "gv-north"), (5, 5, "vivo")],
        ),
        ("CATEGORY_LEFT_OFF", "at Cable Car Bar", [(1, 2, "cable")], [(1, 3, "cable")]),
        ("NAME_WITH_CATEGORY", "at Starbucks Café", [(1, 2, "starbucks")], [(1, 1, "starbucks")]),
        ("ADDRESS_PHRASE", "kfc at lot 1", [(0, 0, "kfc-lot")], [(0, 0, "kfc-central")]),
        (
            "COHERENCE",
            "kfc at lot 1",
            [(0, 0, "kfc-lot"), (2, 3, "lot")],
            [(0, 0, "kfc-lot"), (2, 3, None)],
        ),
    ],
)
def test_a_feature_fires_for_its_structure_only(template, text, fires_for, not_for):
    assert Template[template] in [feature[2] for feature in features(text, *fires_for)]
    assert Template[template] not in [feature[2] for feature in features(text, *not_for)]


def test_one_global_feature_settles_figure_4():
    table = np.zeros(WEIGHT_SLOTS, "<f4")
    for slot, _, template, *_ in features(FIGURE_4, (3, 4, "gv-vivo"), (5, 5, "vivo")):
        table[slot] = {Template.IN_ADDRESS_OF_NEIGHBOUR: 9, Template.KIND_OF_MATCH: 1}.get(
            template, 0
        )
    model = with_weights(town_model(), table)
    _, structure, _ = model.decoder(1000).inspect(FIGURE_4)
    assert [step for step in structure if step[2] == Segment.POI] == [
        (3, 4, Segment.POI, row_of(model, "gv-vivo")),
        (5, 5, Segment.POI, row_of(model, "vivo")),
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (FIGURE_4, [("Golden Village", "gv-vivo"), ("VivoCity", "vivo")]),
        ("quiet drink at Cable Car Bar", [("Cable Car Bar", "cable")]),
        ("working from Starbucks Café today", [("Starbucks Café", "starbucks")]),
    ],
)
def test_the_default_weights_get_the_papers_examples(text, expected):
    assert found(Linker(town_model()).link(text)) == expected
