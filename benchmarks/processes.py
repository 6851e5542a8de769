"""Time and memory of a command, as the operating system counts them."""

import os
import re
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

_SECONDS_BETWEEN_LOOKS = 0.05
# Streams through a gigabyte and reads it at random, so it takes both the cache and the bus.
_MEMORY_HEAVY = """
import numpy
source, target = numpy.ones(2**26), numpy.ones(2**26)
picks = numpy.random.default_rng(0).integers(len(source), size=2**23)
print(flush=True)
while True:
    numpy.copyto(target, source)
    source.take(picks)
"""


@dataclass(frozen=True)
class Cost:
    wall_seconds: float
    cpu_seconds: float
    megabytes: float  # at the peak


def jorl_cost(
    *arguments: object, expected_status: int = 0, python: Sequence[object] = (sys.executable,)
) -> Cost:
    """Run the command and measure it.

    A child's peak memory starts at its parent's size, so call this from a small process.
    """
    started = time.perf_counter()
    command = [*map(str, (*python, "-m", "jorl", *arguments))]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) != expected_status:
        raise SystemExit(f"{' '.join(command)} failed")
    return Cost(
        time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1000
    )


def processor() -> str:
    named = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return named[1] if named else os.uname().machine


@contextmanager
def memory_heavy_job() -> Iterator[None]:
    with subprocess.Popen([sys.executable, "-c", _MEMORY_HEAVY], stdout=subprocess.PIPE) as job:
        try:
            if not (job.stdout and job.stdout.readline()):
                raise SystemExit("The memory-heavy job did not start")
            yield
        finally:
            job.kill()


def worker_megabytes(command: Sequence[str]) -> float:
    """The most memory that any child of the command holds and shares with no other process."""
    most = 0.0
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(OSError):  # one has just ended
                lists = Path(f"/proc/{process.pid}/task").glob("*/children")
                children = [child for x in lists for child in x.read_text().split()]
                most = max([most, *map(_private_megabytes, children)])
            time.sleep(_SECONDS_BETWEEN_LOOKS)
    if process.returncode or not most:
        raise SystemExit(f"{' '.join(command)} failed, or started no worker")
    return most


def _private_megabytes(process: str) -> float:
    totals = Path(f"/proc/{process}/smaps_rollup").read_text()
    return sum(map(int, re.findall(r"^Private_\w+: +(\d+)", totals, re.MULTILINE))) * 1024 / 1e6
