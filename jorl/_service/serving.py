"""Keeps the published version loaded in a warm function."""

import threading
import time
from collections.abc import Callable
from typing import Generic

from jorl._core.errors import StoreError
from jorl._core.s3.addresses import KNOWLEDGE, MODELS
from jorl._core.s3.bucket import Bucket
from jorl._core.s3.calls import MissingError
from jorl._core.s3.registry import Registry
from jorl._places.linker import Linker
from jorl._service.versions import AnyLinker, Entities, Loaded, entity_linker, place_linker

REFRESH_SECONDS = 60
# How long a request waits for a look at the registry: with nothing loaded; once in each refresh;
# and otherwise. Lambda freezes a thread between requests, so it only gets on while one waits.
COLD_SECONDS = 25
LOOK_SECONDS = 2
_LATER_SECONDS = 0.05


class Serving(Generic[AnyLinker]):
    """For one caller at a time. It looks at the registry, and loads from it, in a thread."""

    def __init__(
        self,
        registry: Registry,
        unpack: Callable[[bytes, str], AnyLinker],
        report: Callable[[Exception], object],
    ) -> None:
        self._registry, self._unpack, self._report = registry, unpack, report
        self._loaded: Loaded[AnyLinker] | None = None
        self._next_look = 0.0
        self._looking: threading.Thread | None = None
        self._failures: list[Exception] = []

    def current(self) -> Loaded[AnyLinker] | None:
        """The published version, loaded, or None if nothing is published.

        A version that fails to load is reported, and the previous one is served.
        """
        self._start_if_due()
        return self._after_waiting(None)

    def promptly(self) -> Loaded[AnyLinker] | None:
        """As `current`, but the loaded version will do while S3 or a new version is slow."""
        is_cold = self._loaded is None
        seconds = LOOK_SECONDS if self._start_if_due() else _LATER_SECONDS
        return self._after_waiting(COLD_SECONDS if is_cold else seconds)

    def exactly(self, version: str) -> Loaded[AnyLinker]:
        if self._loaded and self._loaded.version == version:
            return self._loaded
        data = self._registry.fetch(version)
        return Loaded(version, self._unpack(data, self._registry.address(version)))

    def _start_if_due(self) -> bool:
        if self._loaded and time.monotonic() < self._next_look:
            return False
        self._next_look = time.monotonic() + REFRESH_SECONDS
        self._report_if_ended()
        if self._looking is None:
            self._looking = threading.Thread(target=self._look, daemon=True)
            self._looking.start()
        return True

    def _after_waiting(self, seconds: float | None) -> Loaded[AnyLinker] | None:
        if self._looking:
            self._looking.join(seconds)
            failure = self._report_if_ended()
            if self._loaded is None and (failure or self._looking):
                raise failure or StoreError("The published version is still loading.")
        return self._loaded

    def _report_if_ended(self) -> Exception | None:
        """Reports in the caller's thread, whose metrics they join, and returns the last failure."""
        if self._looking is None or self._looking.is_alive():
            return None
        failures, self._failures, self._looking = self._failures, [], None
        for failure in failures:
            self._report(failure)
        return failures[-1] if failures else None

    def _look(self) -> None:
        try:
            if pointer := self._registry.current():
                try:
                    self._loaded = self.exactly(pointer.version)
                except Exception as error:
                    # After a fault of S3's, the next try may load the right version.
                    if self._loaded or not (pointer.earlier and _is_versions_fault(error)):
                        raise
                    self._failures.append(error)
                    self._loaded = self.exactly(pointer.earlier[0])
        except Exception as error:  # even a lack of memory leaves the loaded version served
            self._failures.append(error)


def failure_metric(error: Exception) -> str:
    """Each has its own alarm, as rolling back does not mend S3."""
    return "LoadFailures" if _is_versions_fault(error) else "StoreFailures"


def _is_versions_fault(error: Exception) -> bool:
    return isinstance(error, MissingError) or not isinstance(error, StoreError)


def serving_from(
    bucket: str, report: Callable[[Exception], object]
) -> tuple[Serving[Linker], Serving[Entities]]:
    return (
        Serving(Registry(Bucket(bucket), MODELS), place_linker, report),
        Serving(Registry(Bucket(bucket), KNOWLEDGE), entity_linker, report),
    )
