"""Tunes the garbage collector, in processes that are jorl's own."""

import gc

_OBJECTS_BETWEEN_COLLECTIONS = 100_000  # more than a batch makes, and it frees them itself


def collect_seldom() -> None:
    """Also exempt all that exists: a walk over it is slow, and copies the pages a fork shares."""
    gc.freeze()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
