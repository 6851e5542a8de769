"""Writes the weights that choose a post's main place, and prints their cross-validated score.

python -m recipes.locating DATA
"""

import json
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from sklearn.model_selection import GroupKFold

from jorl._kernel.core import Cues, MainPlaces, Standing
from jorl._places.linker import Linker
from jorl._places.locating.main_place import LOCATIONS, WEIGHTS, relevance_of
from recipes.locating.examples import Example, examples, labeled_posts
from recipes.locating.fitting import FOLDS, fitted
from recipes.locating.words import Words
from recipes.locating.written import written_posts


def main(data: Path) -> None:
    linker, words = Linker.load(), Words()
    labeled = list(examples(labeled_posts(data), linker, words))
    written = list(examples(written_posts(linker._model.gazetteer), linker, words))
    names = sum(len(x.names) for x in labeled)
    print(f"{len(labeled):,} posts with {names:,} names, and {len(written):,} written ones")
    WEIGHTS.write_text(_as_json(fitted(labeled + written, words)), encoding="utf-8")
    counts: dict[str, Counter[str]] = {}
    for train, test in GroupKFold(FOLDS).split(labeled, groups=[x.event for x in labeled]):
        weights = fitted([labeled[at] for at in train] + written, words)
        places = MainPlaces(relevance_of(linker._extents, weights), Cues([]))
        for example in (labeled[at] for at in test):
            for method, span in _choices(example, places, linker).items():
                counts.setdefault(method, Counter())[_verdict(example, span)] += 1
    for method, count in counts.items():
        shares = ", ".join(f"{x} {count[x] / len(labeled):.1%}" for x in sorted(count))
        print(f"{method}: {shares}")


def _choices(example: Example, places: MainPlaces, linker: Linker) -> dict[str, Sequence[int]]:
    """The start and end of each method's choice, if it has one."""
    curves, link_of = linker._model.calibration.curves, linker._model.gazetteer.link
    (main,), _ = places.of(example.findings, curves, 0, link_of, LOCATIONS)
    linked = [x for x in example.findings.decoded(0) if x[2] >= 0]
    return {
        "the main place": (main.start, main.end) if main else (),
        "the first mention": example.spans[0],
        "the smallest place": min(linked, key=lambda x: link_of(x[2]).radius_km or 0)[:2],
    }


def _verdict(example: Example, span: Sequence[int]) -> str:
    about = [at for at, name in enumerate(example.names) if name.is_about]
    holding = (Standing.HOLDER, Standing.SAME_ROW)
    exact = [i for i in about if all(example.names[i].standings[j] != holding[0] for j in about)]
    are_several = any(example.names[i].standings[j] not in holding for i in exact for j in exact)
    if not span:
        return "right" if not about or are_several else "none"
    ends = [at for at, (a, b) in enumerate(example.spans) if a == span[0] or b == span[1]]
    if not all(any(example.names[i].standings[j] in holding for j in about) for i in ends):
        return "wrong"
    is_exact = all(example.names[ends[0]].standings[j] == Standing.SAME_ROW for j in exact)
    return "right" if (are_several if len(ends) > 1 else is_exact) else "too wide or too narrow"


def _as_json(weights: dict[str, Any]) -> str:
    """An entry a line, so that changes can be read."""

    def section(value: Any) -> str:
        if not isinstance(value, dict):
            return json.dumps(value)
        entries = (json.dumps({k: x}, ensure_ascii=False)[1:-1] for k, x in value.items())
        return "{\n" + ",\n".join(entries) + "\n}"

    return "{" + ",\n".join(f'"{name}": {section(x)}' for name, x in weights.items()) + "}\n"


if __name__ == "__main__":
    main(Path(sys.argv[1]))
