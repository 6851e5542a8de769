"""On the path of an example's processes, it logs where models are loaded and frames linked."""

import os
from functools import wraps
from pathlib import Path

from jorl import Linker
from jorl._places.model import Model


def logged(function, event):
    @wraps(function)
    def call(*arguments, **options):
        with Path(os.environ["EVENTS"], str(os.getpid())).open("a") as log:
            print(event, file=log)
        return function(*arguments, **options)

    return call


def load_and_delete(path=None, load=Linker.load):
    """No other process can then read the file, as on a cluster."""
    Path(os.environ["EVENTS"], str(os.getpid())).write_text("driver\n")
    linker = load(path)
    if path:
        Path(path).unlink()
    return linker


Model.__init__ = logged(Model.__init__, "load")
Linker.link_frame = logged(Linker.link_frame, "link")
Linker.load = load_and_delete
