"""What adapting to a collection gains, and costs: `python -m benchmarks.adaptation DATA`."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory

import typer

from benchmarks.processes import jorl_cost
from benchmarks.speed import repeated_tweets
from jorl import Linker
from jorl._core.evaluation import Scores
from jorl._core.labels import LabeledPost
from recipes.corpora import labeled, places_only, texts_of

_RETWEETS = 10_000
_HANDFUL = 5
_ROUNDS = 3
_READ_MENTIONS = 100
_LANGUAGE_SETS = ("es", "it", "de", "de-traffic", "ar", "pt", "id", "ru", "tr", "ja", "fr")

Posts = list[LabeledPost]
Trial = tuple[list[str], Posts]  # the texts to adapt to, and the posts to score


def _groups(posts: Posts) -> list[Posts]:
    groups = defaultdict(list)
    for post in posts:
        groups[post.group].append(post)
    return list(groups.values())


def _texts(posts: Posts) -> list[str]:
    return [post.text for post in posts]


def _each(collections: Iterable[Posts]) -> list[Trial]:
    return [(_texts(posts), posts) for posts in collections]


def _in_pairs(groups: list[Posts]) -> list[Posts]:
    return [[*chain(*groups[at : at + 2])] for at in range(0, len(groups), 2)]


def _handfuls(posts: Posts) -> list[Trial]:
    shuffled = Random(0).sample(posts, len(posts))
    return _each(shuffled[at : at + _HANDFUL] for at in range(0, len(posts), _HANDFUL))


def _with_retweets(posts: Posts, viral: LabeledPost) -> Trial:
    return [*_texts(posts), *(f"RT @user{n}: {viral.text}" for n in range(_RETWEETS))], posts


def trials(data: Path) -> Iterator[tuple[str, list[Trial]]]:
    local, world, tweets = (
        labeled(data / f"{x}.jsonl")
        for x in ("news/lgl.dev", "news/trnews.dev", "places/idrisi.dev")
    )
    feeds, events = _groups(local), _groups(tweets)
    with_places = [post for post in tweets if any(x.link for x in post.labels)]
    yield "lgl.dev, each feed", _each(feeds)
    halves = [(_texts(x[at::2]), x[1 - at :: 2]) for x in feeds for at in (0, 1)]
    yield "  to half a feed, scored on the rest", halves
    yield "  two feeds in a file", _each(_in_pairs(feeds))
    yield "  all feeds in one file", _each([local])
    yield "trnews.dev, one file", _each([world])
    yield "  five articles at a time", _handfuls(world)
    yield "idrisi.dev, each event", _each(events)
    yield "  two events in a file", _each(_in_pairs(events))
    yield "  all four in one file", _each([tweets])
    yield "  five tweets with links at a time", _handfuls(with_places)
    viral = Random(0).sample(with_places, len(events))
    yield "  each event and 10,000 retweets", list(map(_with_retweets, events, viral))
    yield "the three sets in one file", _each([local + world + tweets])
    for name in ("wnut17", "btc", "tweebank"):
        yield f"{name}.dev", _each([[*map(places_only, labeled(data / f"ner/{name}.dev.jsonl"))]])
    for name in _LANGUAGE_SETS:
        yield f"{name}.dev", _each([labeled(data / f"languages/{name}.dev.jsonl")])


def print_scores(title: str, linker: Linker, collections: list[Trial]) -> None:
    before, after = Scores(), Scores()
    for texts, posts in collections:
        for scores, used in ((before, linker), (after, linker.adapted(texts))):
            for post in posts:
                scores.add(post, used.link(post.text).mentions)
    figures = [
        f"{task} {getattr(before, task).f1:.3f} → {getattr(after, task).f1:.3f}"
        for task in ("recognition", "linking")
        if getattr(before, task).gold
    ]
    print(f"{title:40}{'  '.join(figures)}", flush=True)


def print_mentions(linker: Linker, texts: list[str]) -> None:
    """Random mentions to judge: those of the adapted run, and all that it dropped."""
    old, new = (
        [(x.text, y.start, y.end) for x in used.link_many(texts) for y in x.mentions]
        for used in (linker, linker.adapted(texts))
    )
    kept = set(old) & set(new)
    print(f"{len(old):,} mentions before, {len(new):,} after, {len(kept):,} in both")
    for title, mentions in (
        ("Of the adapted run", Random(0).sample(new, _READ_MENTIONS)),
        ("Dropped", [x for x in old if x not in kept]),
    ):
        print(f"{title}:")
        for text, start, end in mentions:
            print(" ", repr(f"{text[:start][-30:]}[{text[start:end]}]{text[end:][:20]}"))


def print_costs(data: Path) -> None:
    with TemporaryDirectory() as folder:
        tweets, output = Path(folder, "tweets.jsonl"), Path(folder, "output.jsonl")
        repeated_tweets(data, tweets, 1)
        for posts in (data / "news/lgl.dev.jsonl", data / "unlabeled/wnut17.jsonl.gz", tweets):
            turns = [
                [jorl_cost("link", posts, "-o", output, *x) for x in ((), ("--adapt",))]
                for _ in range(_ROUNDS)
            ]
            ratio = median(y.cpu_seconds / x.cpu_seconds for x, y in turns)
            print(f"{posts.name}: {ratio:.2f} times the CPU time, {turns[0][1].megabytes:.0f} MB")
        count = repeated_tweets(data, tweets, 5)
        cost = jorl_cost("link", tweets, "-o", output, "--adapt")
        print(f"{count:,} tweets: {cost.megabytes:.0f} MB", flush=True)


def main(data: Path, model: Path | None = None, costs: bool = True, mentions: bool = False) -> None:
    """With --mentions, it also lists some of the Singapore messages' mentions for reading."""
    if costs:
        print_costs(data)  # first, while this process is small
    linker = Linker.load(model)
    for title, collections in trials(data):
        print_scores(title, linker, collections)
    city = Linker.load(model, gazetteers=data / "gazetteers/singapore.csv")
    texts = list(texts_of(data, "singapore"))
    for part in ("train", "dev"):
        posts = labeled(data / f"places/singapore.{part}.jsonl")
        print_scores(f"singapore.{part}, to the unlabeled", city, [(texts, posts)])
    if mentions:
        print_mentions(city, texts)


if __name__ == "__main__":
    typer.run(main)
