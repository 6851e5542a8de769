"""Trains a CRF with CRFsuite, and exports its weights for the kernel."""

from collections.abc import Iterable, Mapping
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from jorl._core.crf import Crf, Features
from jorl._core.errors import JorlError

OUTSIDE = "O"

Tagged = tuple[list[Features], list[str | None]]  # None where the tag is unknown


def train_crf(posts: Iterable[Tagged], settings: Mapping[str, float]) -> Crf:
    with TemporaryDirectory() as folder:
        run_crfsuite(posts, settings, Path(folder, "crf"))
        return exported(Path(folder, "crf"))


def run_crfsuite(posts: Iterable[Tagged], settings: Mapping[str, float], output: Path) -> None:
    try:
        import pycrfsuite  # not in the Lambda layer, nor on every Intel Mac
    except ImportError:
        raise JorlError("Training a CRF needs python-crfsuite; install it with pip.") from None

    parameters = {**settings, "feature.possible_transitions": True}
    trainer = pycrfsuite.Trainer(params=parameters, verbose=False)
    for tokens, tags in posts:
        # A CRF needs every tag, so an unknown one cuts the post in two.
        for is_known, run in groupby(zip(tokens, tags, strict=True), lambda x: x[1] is not None):
            if is_known:
                features, known = zip(*run, strict=True)
                trainer.append([list(map(str, x)) for x in features], known)
    trainer.append([[]], [OUTSIDE])  # CRFsuite crashes on a model with no tag at all
    trainer.train(str(output))


def exported(path: Path) -> Crf:
    import pycrfsuite

    with pycrfsuite.Tagger().open(str(path)) as tagger:
        model = tagger.info()
    tags = sorted(model.labels, key=lambda tag: (tag != OUTSIDE, tag))
    keys = sorted({int(feature) for feature, _ in model.state_features})
    rows, weights = (
        {key: row for row, key in enumerate(keys)},
        np.zeros((len(keys), len(tags)), "<f4"),
    )
    for (feature, tag), weight in model.state_features.items():
        weights[rows[int(feature)], tags.index(tag)] = weight
    transitions = [[model.transitions.get((a, b), 0.0) for b in tags] for a in tags]
    return Crf(tags, np.array(keys, "<u8").tobytes(), weights.tobytes(), transitions)
