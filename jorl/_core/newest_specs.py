"""The specs of parts that this version builds."""

from jorl._core import format_1
from jorl._core.spec import Spec
from jorl._kernel import core


def _newest(earlier: Spec) -> Spec:
    """The same dependencies, each as the kernel has it now."""
    spec = earlier.copy()
    spec["rules"] = {rule: core.NEWEST_RULES[rule] for rule in earlier["rules"]}
    if "folding" in spec:
        spec["folding"] = list(core.FOLDING_STEPS)
    if "enums" in spec:
        spec["enums"] = {
            enum: {member.name: int(member) for member in getattr(core, enum)}
            for enum in spec["enums"]
        }
    if "templates" in spec:
        spec["templates"] = [x.name for x in core.Template if x not in core.RETIRED_TEMPLATES]
    return spec


GAZETTEER = _newest(format_1.GAZETTEER)
LANGUAGE = _newest(format_1.LANGUAGE)
LEXICONS = _newest(Spec(folding=[], rules={"languages": 1}, enums={"WordClass": {}}))
FEATURES = _newest(format_1.FEATURES)
FEATURES["limits"] = {**FEATURES["limits"], "favoured_candidates": 6}
FEATURES["buckets"] = {
    **FEATURES["buckets"],
    "popularity": [1, 19, 37, 55, 73, 91, 109, 127, 145],
    "popularity_gap": [4, 13, 25, 43, 67, 90, 115],
}
KNOWLEDGE = _newest(format_1.KNOWLEDGE)
RECOGNISERS = _newest(format_1.RECOGNISERS)
