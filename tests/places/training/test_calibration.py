from math import exp
from random import Random

import pytest

from jorl._kernel.core import squash
from jorl._places.confidence import Calibration
from jorl._places.training.calibration import fit_curve


def test_it_recovers_the_curve_that_drew_the_outcomes():
    rng = Random(0)
    margins = [rng.uniform(-100, 300) for _ in range(20_000)]
    outcomes = [(x, rng.random() < 1 / (1 + exp(0.5 - 1.2 * squash(x)))) for x in margins]
    assert fit_curve(outcomes, (0, 2)) == pytest.approx((-0.5, 1.2), abs=0.06)


def test_fame_raises_only_a_well_known_rows_confidence():
    calibration = Calibration(fame=1.0)
    unranked, town, city = (calibration.curves.link_probability(50, x) for x in (0, 50, 150))
    assert unranked == town == Calibration().curves.link_probability(50, 150) < city


def test_no_outcomes_leave_the_curve_as_it_was():
    assert fit_curve([], (0.3, 1.5)) == (0.3, 1.5)
