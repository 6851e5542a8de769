"""How the time of `jorl explain` grows: `python -m benchmarks.explaining`. It needs no data."""

import time
from collections.abc import Callable
from functools import partial
from itertools import cycle, islice

from jorl._io.writers.explanation import explanation
from jorl._places.linker import Linker
from jorl._places.model import Model

# The worst case: nothing but names with many namesakes.
_NAMES = ("Paris", "Salem", "Athens", "Dover", "Troy", "Springfield", "Milan", "Oxford", "York")
_LENGTHS = (120, 240, 480, 960)
_RUNS = 3


def _cpu_ms(work: Callable[[], object]) -> float:
    def once() -> float:
        start = time.process_time()
        work()
        return 1000 * (time.process_time() - start)

    return min(once() for _ in range(_RUNS))


def main() -> None:
    model = Model.load()
    linker = Linker(model)
    print("| Characters | Mentions | Link, CPU ms | Explain, CPU ms |\n|---|---|---|---|")
    for length in _LENGTHS:
        text = ", ".join(islice(cycle(_NAMES), length))[:length]
        link = _cpu_ms(partial(linker.link, text))
        explain = _cpu_ms(partial(explanation, model, text, None))
        print(f"| {length} | {len(linker.link(text).mentions)} | {link:.1f} | {explain:.0f} |")


if __name__ == "__main__":
    main()
