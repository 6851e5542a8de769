"""Bundles in pickles. A parcel carries only what the installed package does not hold."""

import os
import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable, Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypeVar, cast

from jorl._core.arrays import Array, are_equal
from jorl._core.bundle import bundle_version, pack_bundle, read_bundle, read_shipped, shared_bundle
from jorl._core.errors import BundleError

Opened = TypeVar("Opened")

NAME, REMEDY = "The pickled linker", "pickle it again"

_KEPT = 4  # more than a job uses at once, and few enough for a worker that runs many jobs


class Loan(NamedTuple):
    """The fields that a parcel leaves out, as a shipped file has them."""

    file: str
    version: str
    fields: tuple[tuple[str, str], ...]  # each is a part and a name


class Parcel(NamedTuple):
    bundle: Array  # with nil for each field on loan
    loans: tuple[Loan, ...] = ()

    @classmethod
    def of(cls, parts: dict[str, dict[str, Any]], shipped: Sequence[Path] = ()) -> "Parcel":
        own, loans = {part: dict(fields) for part, fields in parts.items()}, []
        for path in shipped:
            version, theirs = read_shipped(path)
            same = {
                (part, name): value
                for part, fields in theirs.items()
                for name, value in fields.items()
                if name in own.get(part, ()) and _is_same(own[part][name], value)
            }
            # A few equal settings are not worth depending on the file.
            if any(isinstance(value, Array) and value for value in same.values()):
                loans.append(Loan(path.name, version, tuple(same)))
                for part, name in same:
                    own[part][name] = None
        # Workers on this machine will map the same copy, which lasts as long as the parcel.
        return cls(shared_bundle(pack_bundle(own)), tuple(loans))

    def __reduce__(self) -> tuple[type["Parcel"], tuple[bytes, tuple[Loan, ...]]]:
        return Parcel, (bytes(self.bundle), self.loans)

    @property
    def key(self) -> Hashable:
        return bundle_version(self.bundle), self.loans

    def parts(self, shipped: Sequence[Path] = ()) -> Any:
        parts = read_bundle(shared_bundle(self.bundle), NAME, REMEDY)
        paths = {path.name: path for path in shipped}
        for loan in self.loans:
            version, theirs = read_shipped(paths[loan.file])
            check_version(loan.file, loan.version, version)
            for part, name in loan.fields:
                parts[part][name] = theirs[part][name]
        return parts


def _is_same(own: object, theirs: object) -> bool:
    if isinstance(own, Array) and isinstance(theirs, Array):
        return own is theirs or are_equal(own, theirs)
    return own == theirs


def check_version(file: str, wanted: str, installed: str) -> None:
    if wanted != installed:
        raise BundleError(
            f"{NAME} needs the built-in {file} with checksum {wanted}, and this jorl has "
            f"{installed}; install the same jorl here as where it was pickled."
        )


class _Recent:
    """What was last unpickled. Spark and Dask unpickle a linker for every task."""

    def __init__(self) -> None:
        self._opened: OrderedDict[Hashable, object] = OrderedDict()
        self._renew_lock()
        if hasattr(os, "register_at_fork"):  # a thread that holds it is not forked
            os.register_at_fork(after_in_child=self._renew_lock)

    def _renew_lock(self) -> None:
        self._lock = threading.Lock()

    def __call__(self, key: Hashable, open_: Callable[[], Opened]) -> Opened:
        with self._lock:
            if key not in self._opened:
                self._opened[key] = open_()
            self._opened.move_to_end(key)
            if len(self._opened) > _KEPT:
                self._opened.popitem(last=False)
            return cast(Opened, self._opened[key])


open_once = _Recent()
