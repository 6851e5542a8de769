"""Fuzzes bundles whose checksum is valid: `python -m benchmarks.fuzz ROUNDS`.

Each must give a `JorlError` or an answer. `make fuzz` runs this under AddressSanitizer.
"""

import gzip
from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import cycle, islice
from pathlib import Path
from random import Random
from typing import Any

import typer

from jorl import EntityLinker, JorlError, Linker, Post
from jorl._core.bundle import pack_bundle, read_bundle
from jorl._core.labels import NIL, Label, LabeledPost, LinkLabel
from jorl._core.results import AnyResult
from jorl._entities.annotator import Annotator
from jorl._entities.base import KnowledgeBase
from jorl._entities.choices import Method
from jorl._entities.recognisers import Recognisers
from jorl._io.writers.explanation import explanation
from jorl._io.writers.jsonl import json_line
from jorl._io.writers.text import highlighted
from jorl._places.model import Model
from jorl._places.rules.rule import UNLISTED, Rule, is_name, to_part
from jorl._places.training.correcting.corrector import corrected

_FIXTURES = Path(__file__).parents[1] / "tests/fixtures/format-2"
_ODD_VALUES: tuple[object, ...] = (
    None,
    b"",
    "",
    "x",
    -1,
    0,
    2**63,
    1e308,
    -1e308,
    float("nan"),
    [],
    [[]],
    {},
    True,
    [1, 2],
)
_WORDS = (
    *("kfc", "at", "lot 1", "starbuks", "Golden Village", "#VivoCity", "Church Of St. Ignatius"),
    *(
        "Obama",
        "Mercury",
        "Queen",
        "Paris",
        "singer",
        "@a",
        "&amp;",
        "&#x110000;",
        "http://x.y",
        ",",
    ),
    *("\0", "\ud800", "é́", "İß", "🌧️", "#" + "ab" * 70, "N.I.T.", "\n", "Heron Avenue", "nit"),
    *(
        "в Нижнем Новгороде",
        "بالقاهرة",
        "石川県輪島市",
        "ﾊﾟﾘ",
        "Ankara'da",
        "dell'Aquila",
        "เชียงใหม่",
    ),
    *("#hochwasserpassau", "que no", "estado de México", "der Straße", "EE. UU.", "Αθήνα", "ーー"),
)
_STREET_POSTS = (
    "Crash on Elm St at Oak Ave",
    "Elm St between Oak Ave and Ash Ave",
    "I-35 at SW 19th",
    "Ecke Landstr./Mühleweg",
)

_recognisers = cache(Recognisers.load)


@cache
def _intact_bundles() -> list[dict[str, Any]]:
    names = ("joint.jorl", "pipeline.jorl", "example.kb")
    parts = [
        read_bundle(gzip.decompress((_FIXTURES / f"{x}.gz").read_bytes()), x, "") for x in names
    ]
    default = read_bundle(Model.load().pack(), "default", "")
    adapted = parts[0] | read_bundle((_FIXTURES / "adaptation.jorl").read_bytes(), "adaptation", "")
    lined = read_bundle(gzip.decompress((_FIXTURES / "streets.gazetteer.gz").read_bytes()), "", "")
    models = [*parts[:2], adapted, default | {"gazetteer": parts[0]["gazetteer"]}, default | lined]
    ruled = map(_with_rules, (models[1], *models[3:]))
    return [*models, parts[2], *ruled, _with_corrections(models[3])]


def _with_corrections(parts: dict[str, Any]) -> dict[str, Any]:
    """Those of the fixture, and of labels for the words that the posts are made of."""
    stored = read_bundle((_FIXTURES / "corrections.jorl").read_bytes(), "corrections", "")
    links = cycle([None, NIL, LinkLabel(point=(10, 20), within_km=20_000)])
    posts = [
        LabeledPost(f"near {word}", (Label(5, 5 + len(word), next(links)),), True)
        for word in _WORDS
        if word.strip() and word.isprintable()
    ]
    posts.append(LabeledPost("#hochwasserpassau", (Label(1, 4),), True))
    model = corrected(Model.unpack(pack_bundle(parts | stored), ""), posts)
    return dict(read_bundle(model.pack(), "corrected", ""))


def _with_rules(parts: dict[str, Any]) -> dict[str, Any]:
    """Of each kind, for the words that the posts are made of."""
    rows = Model.unpack(pack_bundle(parts), "").gazetteer.ids_and_names()
    ids = cycle([None, UNLISTED, "no such row", *(id_ for id_, _ in islice(rows, 4))])
    names = filter(is_name, (*_WORDS, "Elm St", "Oak Ave", "Ash", "I-35", "Mühleweg"))
    return parts | {"rules": to_part(map(Rule, (x for x in names if x.isprintable()), ids))}


def damaged(value: Any, rng: Random) -> Any:
    if isinstance(value, memoryview):
        value = bytes(value)
    if rng.random() < 0.03 or not value or not isinstance(value, bytes | list | dict):
        return rng.choice(_ODD_VALUES)
    if isinstance(value, dict):
        key = rng.choice(list(value))
        return value | {key: damaged(value[key], rng)}
    at = rng.randrange(len(value))
    if rng.random() < 0.2:
        return rng.choice((value[: at - at % 8], value[:at], value * 2))
    if isinstance(value, list):
        return [*value[:at], damaged(value[at], rng), *value[at + 1 :]]
    length = min(len(value) - at, rng.choice((1, 1, 1, 2, 4, 64, len(value))))
    noise = rng.choice((rng.randbytes(length), bytes([rng.choice((0, 1, 127, 255))]) * length))
    return value[:at] + noise + value[at + length :]


def _answers(parts: Any, is_base: bool, rng: Random) -> Iterator[AnyResult]:
    texts = [rng.choice((" ", " ", "")).join(rng.choices(_WORDS, k=12)) for _ in range(4)]
    post = Post(texts[0], near=(10, 20), context=texts[1:])
    if is_base:
        entities = EntityLinker(
            Annotator(KnowledgeBase.unpack(pack_bundle(parts), ""), _recognisers())
        )
        yield from (entities.link(post, method=method, alternatives=9) for method in Method)
        return
    model = Model.unpack(pack_bundle(parts), "")
    yield from Linker(model).link_many([post, *texts], alternatives=9)
    if model.rules:
        yield from map(Linker(model).geocode, texts)
    if not model.pipeline:
        yield from Linker(model).link_many([post, *_STREET_POSTS], locate=True)
        explanation(model, texts[0][:200], None)


def fuzz(seeds: range) -> Counter[str]:
    outcomes: Counter[str] = Counter()
    for seed in seeds:
        rng = Random(seed)
        parts = rng.choice(_intact_bundles())
        try:
            for result in _answers(damaged(parts, rng), "knowledge" in parts, rng):
                json_line(result), highlighted(result, colour=False)
            outcomes["answered"] += 1
        except JorlError:
            outcomes["refused"] += 1
        except Exception as error:
            error.add_note(f"with the seed {seed}")
            raise
    return outcomes


def main(rounds: int, first_seed: int = 0) -> None:
    print(dict(fuzz(range(first_seed, first_seed + rounds))))


if __name__ == "__main__":
    typer.run(main)
