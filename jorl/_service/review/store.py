"""The three files of a review. They are the truth: others may change them while it runs."""

import os
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from jorl._core.errors import JorlError
from jorl._core.opening import reading, reason
from jorl._core.replacing import replacing
from jorl._gazetteer.gazetteer import Gazetteer
from jorl._places.rules.rule import Rule, RuleKey, rule_key
from jorl._places.rules.table import read_rules, write_rules
from jorl._service.review.history import RuleChange, Step, decode_steps, encode_steps
from jorl._service.review.label_file import LabelFile

_Stamp = tuple[int, int, int] | None


@dataclass(frozen=True)
class Paths:
    labels: Path
    rules: Path

    @property
    def history(self) -> Path:
        return self.labels.with_name(f"{self.labels.name}.history")

    def __iter__(self) -> Iterator[Path]:
        return iter((self.labels, self.rules, self.history))


class Store:
    """Its labels, rules and steps may be used only inside `opened`."""

    def __init__(self, paths: Paths, gazetteer: Gazetteer, encoding: str | None = None) -> None:
        self.paths, self._gazetteer, self._encoding = paths, gazetteer, encoding
        self.labels = LabelFile(paths.labels, b"")
        self.rules: dict[RuleKey, Rule] = {}
        self.steps: list[Step] = []
        self._saved_rules: list[Rule] = []
        self._stamps: list[_Stamp] | None = None
        self._lock = threading.Lock()

    @contextmanager
    def opened(self) -> Iterator[None]:
        """Locks out other threads and reviews, and reads the files again if they changed."""
        with self._lock, _locked(self.paths):
            if (stamps := list(map(_stamp, self.paths))) != self._stamps:
                self._read()
                self._stamps = stamps
            try:
                yield
            except BaseException:
                self._stamps = None  # what is in memory may not have been saved
                raise

    def set_rule(self, rule: Rule) -> RuleChange:
        old = self.rules.get(key := rule_key(rule.text))
        self.rules[key] = replace(rule, notes=old.notes) if old else rule
        return RuleChange(rule.text, rule.id, (old.text, old.id) if old else None)

    def revert_rule(self, change: RuleChange) -> None:
        """Unless someone has edited it since."""
        if self.rules.get(key := rule_key(change.text)) != Rule(change.text, change.id):
            return
        if change.replaced:
            self.set_rule(Rule(*change.replaced))
        else:
            del self.rules[key]

    def save(self) -> None:
        """No file is replaced until all are written in full."""
        paths, rules = self.paths, list(self.rules.values())
        contents = {paths.history: encode_steps(self.steps), paths.labels: self.labels.encode()}
        with _writing(paths.labels, "The answer was not saved. "), ExitStack() as drafts:
            for path, data in contents.items():
                draft = drafts.enter_context(replacing(path))
                draft.write(data)
                draft.flush()
                os.fsync(draft.fileno())
            if rules != self._saved_rules:
                with _writing(paths.rules, "The answer was not saved. "):
                    write_rules(paths.rules, rules, self._gazetteer)
        self._saved_rules, self._stamps = rules, list(map(_stamp, paths))

    def create_rules(self) -> None:
        """So that a command that names the file works before there is a rule."""
        if not self.paths.rules.exists():
            with _writing(self.paths.rules):
                write_rules(self.paths.rules, [], self._gazetteer)

    def _read(self) -> None:
        labels, rules, history = self.paths
        self.labels = LabelFile(labels, _content(labels))
        # Whoever removes the labels means to start again.
        self.steps = decode_steps(history, _content(history)) if labels.exists() else []
        found = read_rules(rules, self._gazetteer, self._encoding) if rules.exists() else ()
        self.rules, self._saved_rules = {rule_key(x.text): x for x in found}, list(found)


@contextmanager
def _writing(path: Path, outcome: str = "") -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise JorlError(f"{outcome}Cannot write {path}: {reason(error)}.") from None


def _content(path: Path) -> bytes:
    with reading(str(path)):
        return path.read_bytes() if path.exists() else b""


def _stamp(path: Path) -> _Stamp:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns


@contextmanager
def _locked(paths: Paths) -> Iterator[None]:
    """Locks the folders, as the files are replaced. Windows and some network disks cannot."""
    with ExitStack() as stack:
        if sys.platform != "win32":
            import fcntl

            for folder in sorted({Path(os.path.realpath(x)).parent for x in paths}):
                with suppress(OSError):
                    stack.callback(os.close, descriptor := os.open(folder, os.O_RDONLY))
                    fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
