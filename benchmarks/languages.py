"""Scores and speed in each language, which is not named: `python -m benchmarks.languages DATA`."""

import re
import time
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from random import Random
from statistics import median

import typer

from benchmarks.accuracy import score
from jorl import Linker, Mention
from jorl._core.evaluation import overlapping
from jorl._core.labels import LabeledPost, LinkLabel
from jorl._places.training.editing import Edit, edited
from recipes.corpora import labeled, texts_of
from recipes.places.wording import joined, name_run
from recipes.places.world_swaps import in_hashtag
from recipes.restyling import recased

WRITTEN = Path(__file__).with_suffix(".tsv")

_PLACE = re.compile(r"\[([^][|]+)\|([^][]*)\]")
_ROUNDS = 5
_ENGLISH_POSTS = 5000


def as_hashtags(post: LabeledPost) -> LabeledPost:
    """Each place that starts a word becomes a hashtag."""
    return edited(
        post,
        (
            Edit(x.start, x.end, *joined("#", name_run(name.replace(" ", ""), x.link)))
            for x in post.labels
            if not (
                x.ignore or in_hashtag(post.text, x) or post.text[x.start - 1 : x.start].strip()
            )
            if (name := post.text[x.start : x.end]).replace(" ", "").isalnum()
        ),
    )


def written_posts(half: int) -> dict[str, list[LabeledPost]]:
    """Every other one of the model-written posts, by language. Half 0 is for tuning."""
    sets = defaultdict(list)
    for line in WRITTEN.read_text(encoding="utf-8").splitlines()[1 + half :: 2]:
        code, text = line.split("\t")
        edits = (Edit(*x.span(), *name_run(x[1], _link(x[2]))) for x in _PLACE.finditer(text))
        sets[code].append(edited(LabeledPost(text, (), linked=True), edits))
    return sets


def _link(written: str) -> LinkLabel | None:
    if "," not in written:
        return LinkLabel(country=written) if written else None
    lat, lon, km = map(float, written.split(","))
    return LinkLabel(point=(lat, lon), within_km=km)


def print_pins(linker: Linker, sets: dict[str, list[LabeledPost]]) -> None:
    print("posts in  places  right  elsewhere  pins on no place")
    for name, posts in sets.items():
        counts = Counter[str]()
        for post in posts:
            pins = [x for x in linker.link(post.text).mentions if x.link]
            counts["stray"] += sum(not overlapping(post.labels, x.start, x.end) for x in pins)
            for label in post.labels:
                if label.link:
                    links = [x.link for x in overlapping(pins, label.start, label.end) if x.link]
                    counts["places"] += 1
                    counts["right" if any(map(label.link.accepts, links)) else "wrong"] += bool(
                        links
                    )
        print(
            f"{name:10}{counts['places']:<8}{counts['right']:<7}{counts['wrong']:<11}{counts['stray']}"
        )


def print_scores(linker: Linker, sets: dict[str, list[LabeledPost]]) -> None:
    def jorl(text: str) -> Sequence[Mention]:
        return linker.link(text).mentions

    print("set         mentions  F1     (p, r)        lower-cased  hashtags  linking F1 (links)")
    for name, posts in sets.items():
        scores = score(jorl, posts)
        spans, links = scores.recognition.to_dict(), scores.linking
        lower = score(jorl, [recased(x, str.lower) for x in posts]).recognition.f1
        tagged = score(jorl, list(map(as_hashtags, posts))).recognition.f1
        print(
            f"{name:12}{spans['gold']:<10}{spans['f1']:.3f}  ({spans['p']:.2f}, {spans['r']:.2f})  "
            f"{lower:<13.3f}{tagged:<10.3f}" + (f"{links.f1:.3f} ({links.gold})" * bool(links.gold))
        )


def characters_a_second(model: Path | None, texts: list[str]) -> float:
    """With a new linker, so that no word is in its cache."""
    linker = Linker.load(model)
    start = time.process_time()
    for _ in linker.link_many(texts):
        pass
    return sum(map(len, texts)) / (time.process_time() - start)


def print_speed(model: Path | None, data: Path) -> None:
    english = Random(0).sample(list(texts_of(data, "crisislex")), _ENGLISH_POSTS)
    print("language  characters a CPU second, and as a share of English timed beside it")
    for path in sorted((data / "languages").glob("*.train.jsonl")):
        texts = [post.text for post in labeled(path)]
        rounds = [
            (characters_a_second(model, texts), characters_a_second(model, english))
            for _ in range(_ROUNDS)
        ]
        own, share = median(x for x, _ in rounds), median(x / y for x, y in rounds)
        print(f"{path.name.partition('.')[0]:10}{own:>10,.0f}  {share:.2f}")


def main(data: Path, model: Path | None = None, speed: bool = True) -> None:
    paths = sorted((data / "languages").glob("*.dev.jsonl"))
    linker = Linker.load(model)
    print_scores(linker, {x.name.partition(".")[0]: labeled(x) for x in paths})
    print_pins(linker, written_posts(half=1))
    if speed:
        print_speed(model, data)


if __name__ == "__main__":
    typer.run(main)
