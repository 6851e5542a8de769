"""Scores on the dev sets of a data folder: `python -m benchmarks.accuracy DATA`."""

from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import mean

import typer

from jorl import Linker, Mention
from jorl._core.evaluation import Scores, judge
from jorl._core.labels import LabeledPost
from jorl._io.progress import counting
from recipes.corpora import labeled, places_only
from recipes.restyling import recased

System = Callable[[str], Sequence[Mention]]

GENERAL_DEV_SETS = ("wnut17.dev", "btc.dev", "reddit.dev", "tweebank.dev")
_CONFIDENCE_BANDS = ((0.9, 1.01), (0.8, 0.9), (0.6, 0.8), (0.0, 0.6))


def dev_sets(data: Path) -> dict[str, list[LabeledPost]]:
    idrisi = labeled(data / "places" / "idrisi.dev.jsonl")
    sets = {
        "idrisi.dev": idrisi,
        "idrisi.dev, lower-cased": [recased(x, str.lower) for x in idrisi],
    }
    for name in GENERAL_DEV_SETS:
        sets[name] = [places_only(post) for post in labeled(data / "ner" / f"{name}.jsonl")]
    return sets


def score(system: System, posts: list[LabeledPost]) -> Scores:
    scores = Scores()
    with counting("Scoring", len(posts)) as advance:
        for post in posts:
            scores.add(post, system(post.text))
            advance()
    return scores


def summary(scores: Scores) -> str:
    spans = scores.recognition.to_dict()
    linking = f"  linking {scores.linking.f1:.3f}" if scores.linking.gold else ""
    return f"recognition {spans['f1']:.3f} (p {spans['p']:.3f}, r {spans['r']:.3f}){linking}"


def is_all_right(scores: Scores) -> bool:
    return all(x.right == x.predicted == x.gold for x in (scores.recognition, scores.linking))


def _print_confidence(system: System, posts: list[LabeledPost]) -> None:
    links = [
        (mention.confidence, right)
        for post in posts
        for mention in system(post.text)
        if (right := judge(post, mention.start, mention.end, mention.link)[1]) is not None
    ]
    for low, high in _CONFIDENCE_BANDS:
        band = [right for confidence, right in links if low <= confidence < high]
        print(f"links of confidence {low:.1f} to {high:.1f}: {sum(band)} of {len(band)} right")


def main(data: Path, model: Path | None = None) -> None:
    linker = Linker.load(model)

    def jorl(text: str) -> Sequence[Mention]:
        return linker.link(text).mentions

    sets = dev_sets(data)
    scores = {name: score(jorl, posts) for name, posts in sets.items()}
    for name in sets:
        print(f"{name:34}{summary(scores[name])}")
    general = mean(scores[name].recognition.f1 for name in GENERAL_DEV_SETS)
    print(f"{'the mean of those four':34}recognition {general:.3f}")
    for event in sorted({post.group or "" for post in sets["idrisi.dev"]}):
        posts = [post for post in sets["idrisi.dev"] if post.group == event]
        print(f"  {event:32}{summary(score(jorl, posts))}")
    _print_confidence(jorl, sets["idrisi.dev"])
    faults = labeled(data / "places" / "reported-faults.jsonl")
    wrong = [post.text for post in faults if not is_all_right(score(jorl, [post]))]
    print(f"reported faults: {len(faults) - len(wrong)} of {len(faults)} right", *wrong, sep="\n  ")


if __name__ == "__main__":
    typer.run(main)
