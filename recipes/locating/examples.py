"""The labeled names, as the kernel describes them."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from gzip import decompress
from pathlib import Path

from jorl._kernel.core import Fact, Findings, Standing, rough_words
from jorl._places.linker import Linker
from jorl._places.locating.main_place import relevance_of
from recipes.locating.words import Words
from recipes.locating.written import Labels

_LABELS = Path(__file__).with_name("labels.tsv")
_FILES = {
    "crisislex": "unlabeled/crisislex.jsonl.gz",
    "wnut17": "unlabeled/wnut17.jsonl.gz",
    "idrisi": "places/idrisi.train.jsonl",
    **{code: f"languages/{code}.train.jsonl" for code in ("ar", "de", "es", "it")},
}
_UNGROUPED_PARTS = 5


@dataclass(frozen=True)
class Named:
    facts: list[float]
    before: list[int]
    after: list[int]
    standings: list[int]
    is_about: bool


@dataclass(frozen=True)
class Example:
    event: str
    findings: Findings
    spans: list[tuple[int, int]]
    names: list[Named]


def labeled_posts(data: Path) -> Iterator[tuple[str, str, Labels]]:
    """Each one's event, text and labels."""
    posts = {(name, x["id"]): x for name, file in _FILES.items() for x in _records(data / file)}
    lines = (x for x in _LABELS.read_text(encoding="utf-8").splitlines() if not x.startswith("#"))
    for number, line in enumerate(lines):
        name, id_, cells = line.split("\t")
        labels = {(int(a), int(b)): x for a, b, x in (cell.split(":") for cell in cells.split())}
        post = posts[name, id_]
        yield post.get("group", f"part {number % _UNGROUPED_PARTS}").lower(), post["text"], labels


def examples(
    posts: Iterable[tuple[object, str, Labels]], linker: Linker, words: Words
) -> Iterator[Example]:
    """The posts whose linked mentions are those that are labeled."""
    rivalry = [0] * (2 + 2 * len(Standing))
    blank = {"facts": dict.fromkeys(Fact.__members__, 0), "rivalry": rivalry, "words": {}}
    relevance = relevance_of(linker._extents, blank | {"roles": words.roles()})
    finding, curves = linker._plain, linker._model.calibration.curves
    for event, text, labels in posts:
        findings = finding.findings(finding.inputs_of([text]))
        spans = [(start, end) for start, end, row, _, _ in findings.decoded(0) if row >= 0]
        if spans != list(labels):
            continue
        for start, end, _ in rough_words(text):
            words.note(_spelling(text[start:end]))
        for start, end in spans:  # the rest of a hashtag
            words.note(text[:start].rpartition("#")[2])
            words.note(text[end:].partition(" ")[0])
        described = zip(relevance.describe(findings, 0, curves), labels.values(), strict=True)
        names = [Named(*x[1:], label == "A") for x, label in described]
        yield Example(str(event), findings, spans, names)


def _spelling(word: str) -> str:
    """One for all numbers, handles and URLs, which share their keys."""
    if word.isdecimal():
        return "0"
    if word.startswith(("http:", "https:")):
        return "http"
    return "@" if word[0] == "@" else word


def _records(path: Path) -> list[dict[str, str]]:
    content = path.read_bytes()
    return list(
        map(json.loads, (decompress(content) if path.suffix == ".gz" else content).splitlines())
    )
