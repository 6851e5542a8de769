"""`python -m benchmarks.paper DATA` prints the tables and draws Figures 5 and 6."""

from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from pathlib import Path
from statistics import mean, stdev

import typer
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from benchmarks.paper.runs import EPOCHS, Outcome, Setup, run
from jorl._io.progress import counting

PIRL, JORL_L, JORL_LU = Setup("pipeline"), Setup("joint"), Setup("multiview")
_METHODS = {"PiRL": PIRL, "JoRL-L": JORL_L, "JoRL-LU": JORL_LU}
_TABLE_5 = {
    "PiRL": PIRL,
    "JoRL-L, local features": replace(JORL_L, has_global_features=False),
    "JoRL-L": JORL_L,
    "JoRL-LU, local features": replace(JORL_LU, has_global_features=False),
    "JoRL-LU": JORL_LU,
    "Two views, λ = 0": replace(JORL_LU, unlabeled_weight=0),
    "Two views, λ = 1,000": replace(JORL_LU, unlabeled_weight=1000),
}
_WITH_UNLABELED = {
    "JoRL-L, 100 labeled": replace(JORL_L, labeled=100),
    "JoRL-LU, 100 labeled": replace(JORL_LU, labeled=100),
    "JoRL-L adapted, 100 labeled": replace(JORL_L, labeled=100, is_adapted=True),
    "JoRL-L adapted, 500 labeled": replace(JORL_L, is_adapted=True),
}
_LABELED_SIZES = (100, 300, 500, 700)
_UNLABELED_SIZES = (0, 1000, 5000, 10_000)
_TASKS = ("recognition", "linking")

Outcomes = dict[Setup, list[Outcome]]


def _run_all(data: Path, seeds: int) -> Outcomes:
    setups = {
        *_TABLE_5.values(),
        *_WITH_UNLABELED.values(),
        *(replace(x, labeled=size) for x in _METHODS.values() for size in _LABELED_SIZES),
        *(replace(JORL_LU, unlabeled=size) for size in _UNLABELED_SIZES),
    }
    with ProcessPoolExecutor() as pool:
        jobs = {x: [pool.submit(run, data, x, seed) for seed in range(seeds)] for x in setups}
        with counting("Training", len(jobs)) as advance:
            outcomes = {}
            for setup, runs in jobs.items():
                outcomes[setup] = [job.result() for job in runs]
                advance()
    return outcomes


def _figures(runs: list[Outcome], task: str, measure: str = "f1") -> list[float]:
    return [getattr(run.scores, task).to_dict()[measure] for run in runs]


def _print_table(outcomes: Outcomes, rows: dict[str, Setup], tasks: Sequence[str]) -> None:
    print("| Method |", *(f"{task} P | R | F1 |" for task in tasks))
    print("|---" * (1 + 3 * len(tasks)) + "|")
    for name, setup in rows.items():
        cells = []
        for task in tasks:
            precision, recall, f1 = (_figures(outcomes[setup], task, x) for x in ("p", "r", "f1"))
            cells.append(
                f"{mean(precision):.3f} | {mean(recall):.3f} | {mean(f1):.3f} ± {stdev(f1):.3f} |"
            )
        print(f"| {name} |", *cells)
    print()


def _plot(axes: Axes, name: str, xs: Sequence[int], samples: list[list[float]]) -> None:
    means, spreads = list(map(mean, samples)), list(map(stdev, samples))
    axes.errorbar(xs, means, spreads, label=name, marker="o", markersize=4, capsize=3)
    axes.set_xticks(xs)
    axes.legend()


def _figure_5(outcomes: Outcomes) -> Figure:
    figure = Figure((12, 3.4), layout="constrained")
    curves, *by_size = figure.subplots(1, 3)
    curves.set(title="Learning curves", xlabel="epoch", ylabel="harmonic mean of both F1")
    for name in ("JoRL-L", "JoRL-LU"):
        epochs = zip(*(run.curve for run in outcomes[_METHODS[name]]), strict=True)
        _plot(curves, name, range(1, EPOCHS + 1), list(map(list, epochs)))
    for axes, task in zip(by_size, _TASKS, strict=True):
        axes.set(title=task.title(), xlabel="labeled posts", ylabel="F1")
        for name, setup in _METHODS.items():
            samples = [_figures(outcomes[replace(setup, labeled=x)], task) for x in _LABELED_SIZES]
            _plot(axes, name, _LABELED_SIZES, samples)
    return figure


def _figure_6(outcomes: Outcomes) -> Figure:
    figure = Figure((8, 3.4), layout="constrained")
    for axes, task in zip(figure.subplots(1, 2), _TASKS, strict=True):
        axes.set(title=task.title(), xlabel="unlabeled posts", ylabel="F1")
        samples = [
            _figures(outcomes[replace(JORL_LU, unlabeled=x)], task) for x in _UNLABELED_SIZES
        ]
        axes.axhline(mean(_figures(outcomes[JORL_L], task)), color="grey", ls="--", label="JoRL-L")
        _plot(axes, "JoRL-LU", _UNLABELED_SIZES, samples)
    return figure


def main(
    data: Path, figures: Path = Path("docs/figures"), seeds: int = typer.Option(5, min=2)
) -> None:
    outcomes = _run_all(data, seeds)
    _print_table(outcomes, _TABLE_5, _TASKS)
    _print_table(outcomes, _METHODS, ("npoi", "nil"))
    _print_table(outcomes, _WITH_UNLABELED, _TASKS)
    figures.mkdir(parents=True, exist_ok=True)
    _figure_5(outcomes).savefig(figures / "labeled-size.png", dpi=90)
    _figure_6(outcomes).savefig(figures / "unlabeled-size.png", dpi=90)


if __name__ == "__main__":
    typer.run(main)
