"""Trains on many small sets of labels: `python -m benchmarks.corrections DATA`.

Each set is drawn from one source, such as an event or a paper. The rest of that source shows what
carries over, and other sets show what is spoiled. With --tuning those are training sets too.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import cycle, pairwise
from pathlib import Path
from random import Random
from statistics import mean

import typer

from jorl import Linker
from jorl._core.evaluation import Scores, overlapping
from jorl._core.labels import Label, LabeledPost
from jorl._places.loading import load_model
from jorl._places.model import Model
from jorl._places.training.evidence import weights_share
from jorl._places.training.fitting import Fitting, hold_back
from jorl._places.training.own_labels import check_labels
from jorl._places.training.steps import Options
from recipes.corpora import labeled

_SIZES = (10, 25, 50)
_GROWING_SIZES = (25, 50, 75, 100, 150, 225, 300, 450)
_LANGUAGES = ("ar", "de", "es", "id", "it", "ja", "pt", "ru", "tr")
_MOST_POSTS = 1200  # of one source
_ALLOWED_FALL = 0.005

Posts = list[LabeledPost]


@dataclass(frozen=True)
class Source:
    """Labels of each kind to draw from, and a third of the posts, kept apart."""

    answers: dict[str, Posts]
    rest: Posts

    @classmethod
    def of(cls, model: Model, posts: Posts) -> "Source":
        rest, posts = posts[::3], [x for at, x in enumerate(posts) if at % 3]
        check = check_labels(model, posts)
        misses = [*check.wrong, *check.extra]
        errors = [_one_answer(x.post, x.start, x.end, x.label) for x in misses]
        no_places = [x for x, miss in zip(errors, misses, strict=True) if not miss.label]
        places = [
            _one_answer(p, x.start, x.end, x) for p in posts for x in p.labels if not x.ignore
        ]
        answers = {"answers": places + no_places, "errors": errors, "no place": no_places}
        with_errors = list(dict.fromkeys(miss.post for miss in misses))
        return cls(answers | {"whole posts": posts, "whole posts with errors": with_errors}, rest)

    def draw(self, kind: str, size: int, rng: Random) -> Posts:
        pool = self.answers[kind]
        return rng.sample(pool, min(size, len(pool)))


def _one_answer(post: LabeledPost, start: int, end: int, label: Label | None) -> LabeledPost:
    """The post as `jorl review` writes it: all but one stretch is ignored."""
    rest = (Label(a, b, ignore=True) for a, b in ((0, start), (end, len(post.text))) if a < b)
    labels = sorted([*rest, *filter(None, [label])], key=lambda x: x.start)
    return replace(post, labels=tuple(labels))


def _trained(model: Model, posts: Posts, seed: int, share: float | None = None) -> Model:
    """As `jorl train` without --dev."""
    share = weights_share(model, posts) if share is None else share
    fitting = Fitting(model, Options(epochs=20, seed=seed, share=share))
    if not share:
        return fitting.fit(posts, []).model
    return fitting.refit(fitting.fit(*hold_back(posts, seed)), posts)


def _f1(model: Model, posts: Posts) -> tuple[float, float]:
    scores = Scores()
    results = Linker(model).link_many(post.unlabeled() for post in posts)
    for post, result in zip(posts, results, strict=True):
        scores.add(post, result.mentions)
    return scores.recognition.f1, scores.linking.f1


def _errors(model: Model, posts: Posts) -> set[tuple[str, int, int]]:
    check = check_labels(model, posts)
    return {(x.post.text, x.start, x.end) for x in (*check.wrong, *check.extra)}


def _by_group(posts: Posts) -> list[Posts]:
    groups = defaultdict(list)
    for post in posts:
        groups[post.group].append(post)
    return [group[:_MOST_POSTS] for group in groups.values()]


def _run(
    title: str, model: Model, groups: list[Posts], judges: dict[str, Posts], draws: int
) -> None:
    sources = [Source.of(model, posts) for posts in groups]
    old_scores: dict[tuple[str, str | None], tuple[float, float]] = {}
    for kind in sources[0].answers:
        right = labels = fixed = broken = fixable = 0
        changes = defaultdict(list)
        for seed, size in zip(range(draws), cycle(_SIZES)):
            rng = Random(f"{title}/{kind}/{seed}")
            source = rng.choice([x for x in sources if x.answers[kind]])
            trained = _trained(model, drawn := source.draw(kind, size, rng), seed)
            check = check_labels(trained, drawn)
            right, labels = right + check.right, labels + check.labels + len(check.extra)
            texts = {post.text for post in drawn}
            rest = [post for post in source.rest if post.text not in texts]
            before, after = _errors(model, rest), _errors(trained, rest)
            names = set(_names(drawn))
            fixable += sum(text[start:end].lower() in names for text, start, end in before)
            fixed, broken = fixed + len(before - after), broken + len(after - before)
            for name, posts in judges.items():
                others = [x for x in posts if x.group != drawn[0].group or not x.group]
                if (name, drawn[0].group) not in old_scores:
                    old_scores[name, drawn[0].group] = _f1(model, others)
                old_score = old_scores[name, drawn[0].group]
                pairs = zip(old_score, _f1(trained, others), strict=True)
                changes[name].append([new - old for old, new in pairs])
        print(
            f"{title}, {kind}: {right} of {labels} right; elsewhere in the source "
            f"{fixed} fixed ({fixable} errors have those names) and {broken} broken"
        )
        for name, rows in changes.items():
            print(f"    {name:14}{_summary(rows)}", flush=True)


def _names(posts: Posts) -> Iterator[str]:
    for post in posts:
        yield from (post.text[x.start : x.end].lower() for x in post.labels if not x.ignore)
        words = [(0, 0), *((x.start, x.end) for x in post.labels), (len(post.text),) * 2]
        for (_, start), (end, _) in pairwise(words):
            if not overlapping(post.labels, start, end):
                yield post.text[start:end].lower()


def _summary(rows: Sequence[Sequence[float]]) -> str:
    tasks = zip(("recognition", "linking"), zip(*rows, strict=True), strict=True)
    figures = [f"{task} mean {mean(x):+.4f}, worst {min(x):+.4f}" for task, x in tasks]
    over = sum(min(row) < -_ALLOWED_FALL for row in rows)
    return f"{'; '.join(figures)}; {over} of {len(rows)} fall by over {_ALLOWED_FALL}"


def _growth(data: Path, city: Model, world: Model, seeds: int) -> None:
    """Scores as fully labeled posts are added, from corrections alone to trained weights."""
    for name, model in (("singapore", city), ("harveyner", world), ("idrisi", world)):
        posts, dev = (labeled(data / f"places/{name}.{x}.jsonl") for x in ("train", "dev"))
        print(f"{name}.dev, no labels: {_f1(model, dev)[0]:.3f}, {_f1(model, dev)[1]:.3f}")
        for size in _GROWING_SIZES:
            drawn = [Random(seed).sample(posts, size) for seed in range(seeds)]
            rows = [_f1(_trained(model, x, seed), dev) for seed, x in enumerate(drawn)]
            figures = ", ".join(f"{mean(x):.3f}" for x in zip(*rows, strict=True))
            share = mean(weights_share(model, x) for x in drawn)
            print(f"    {size} posts, {share:.0%} of the weights' change: {figures}", flush=True)


def main(data: Path, draws: int = 30, tuning: bool = False, growth: bool = False) -> None:
    world, city = load_model(None, ()), load_model(None, data / "gazetteers/singapore.csv")
    if growth:
        return _growth(data, city, world, seeds=3)
    tweets, papers = (
        labeled(data / "places/idrisi.train.jsonl"),
        labeled(data / "news/lgl.dev.jsonl"),
    )
    if tuning:
        judges = {"idrisi.train": [x for x in tweets if x.linked], "lgl.dev": papers}
    else:
        names = ("places/idrisi.dev", "news/trnews.dev")
        judges = {Path(x).name: labeled(data / f"{x}.jsonl") for x in names}
    _run("An event", world, _by_group(tweets), judges, draws)
    _run("A local paper", world, _by_group(papers), judges, draws)
    languages = [labeled(data / f"languages/{x}.train.jsonl")[:_MOST_POSTS] for x in _LANGUAGES]
    _run("Another language", world, languages, judges, draws)
    messages, dev = (labeled(data / f"places/singapore.{x}.jsonl") for x in ("train", "dev"))
    return _run("A city", city, [messages], {} if tuning else {"singapore.dev": dev}, draws)


if __name__ == "__main__":
    typer.run(main)
