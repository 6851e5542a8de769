"""The commands that put a review's answers to use, as they are typed."""

import shlex
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from jorl._service.review.store import Paths


@dataclass(frozen=True)
class Commands:
    link: str  # with the rules
    train: str
    link_trained: str

    @classmethod
    def of(
        cls,
        paths: Paths,
        files: Sequence[str],
        model: Sequence[str],
        encoding: Sequence[str],
        text_field: Sequence[str],
        reading: Sequence[str],
    ) -> "Commands":
        """`model` are the options that choose it, and `reading` those that only linking takes."""
        link = ["jorl", "link", *map(_path, files), *encoding, *text_field, *reading]
        rules, trained = ["--rules", _path(paths.rules)], _path(_unused_model(paths.labels))
        train = ["jorl", "train", "--labeled", _path(paths.labels), *model, *encoding, *rules]
        if shown := [word for x in files if x != "-" for word in ("--unlabeled", _path(x))]:
            # So that it shows what changed on the posts, without learning from them.
            train += [*shown, *text_field, "--method", "joint"]
        train += ["-o", trained]
        return cls(*map(_typed, ([*link, *model, *rules], train, [*link, "--model", trained])))


def _unused_model(labels: Path) -> Path:
    names = (f"{labels.stem}{f'-{n}' * (n > 1)}.jorl" for n in count(1))
    return next(path for path in map(labels.with_name, names) if not path.exists())


def _path(path: Path | str) -> str:
    """One that starts with a dash would be read as an option."""
    name = str(path)
    return f"./{name}" if name.startswith("-") and name != "-" else name


def _typed(words: list[str]) -> str:
    return subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)
