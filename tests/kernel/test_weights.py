import numpy as np
import pytest

from jorl._kernel.core import STEPS_A_UNIT
from jorl._places.training.trainer import dense_table
from tests.support import with_weights

TEXT = "Coffee at Starbucks on High Street, then lunch in Paris, Texas"


def test_the_default_weights_fit_the_narrow_table(default_model):
    steps = np.frombuffer(default_model.weights.values, np.float32) * STEPS_A_UNIT
    assert np.array_equal(steps, steps.astype(np.int16))


@pytest.mark.parametrize("scale", [1, 1.001, 1000], ids=["narrow", "finer", "larger"])
def test_a_fixed_table_scores_as_one_that_may_change(default_model, scale):
    model = with_weights(default_model, dense_table(default_model.weights) * np.float32(scale))
    fixed, changing = model.decoder(), model.decoder_with(model.weights.dense())
    for _ in range(2):  # the second time, words have their scores
        (score, *found), (wanted_score, *wanted) = fixed.inspect(TEXT), changing.inspect(TEXT)
        assert found == wanted
        assert score == pytest.approx(wanted_score, rel=1e-12)
