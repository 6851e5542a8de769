"""Trains several models at once."""

import gc
import os
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from multiprocessing import get_context

from jorl._places.confidence import Calibration
from jorl._places.model import Model, SparseWeights

_JOBS: list[Callable[[], Model]] = []


def in_parallel(jobs: list[Callable[[], Model]]) -> list[tuple[SparseWeights, Calibration]]:
    """Forked workers inherit the jobs, which are too large to send to them."""
    _JOBS[:] = jobs
    gc.freeze()  # or each collection would walk a million places
    with ProcessPoolExecutor(min(len(jobs), os.cpu_count() or 1), get_context("fork")) as pool:
        return list(pool.map(_run_job, range(len(jobs))))


def _run_job(number: int) -> tuple[SparseWeights, Calibration]:
    model = _JOBS[number]()
    # A fresh copy leaves behind the dense table, which cannot be sent back.
    return replace(model.weights), model.calibration
