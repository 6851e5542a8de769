"""What became of a build's rows."""

from collections import Counter
from dataclasses import dataclass, field

from jorl._core.tables.lines import BadLine
from jorl._gazetteer.sources.rows import Doubt, Dropped

_EXAMPLES = 3


@dataclass
class Report:
    kept: int = 0
    dropped: Counter[str] = field(default_factory=Counter)
    doubted: Counter[str] = field(default_factory=Counter)  # rows, by what is odd in them
    examples: dict[str, list[str]] = field(default_factory=dict)  # of each fault and doubt
    merged: Counter[str] = field(default_factory=Counter)  # what became of kept rows
    check_ins: Counter[str] = field(default_factory=Counter)
    bad_lines: list[BadLine] = field(default_factory=list)  # of check-ins and aliases
    streets: str = ""  # how many have lines and crossings
    notes: list[str] = field(default_factory=list)

    def drop(self, where: str, why: Dropped) -> None:
        self.dropped[why.reason] += 1
        if why.is_fault:
            self._add_example(where, why)

    def doubt(self, where: str, why: Doubt) -> None:
        self.doubted[why.reason] += 1
        self._add_example(where, why)

    def reasons(self) -> list[str]:
        return [f"{count:,} {self._shown(reason)}" for reason, count in self.dropped.most_common()]

    def doubts(self) -> list[str]:
        return [f"{count:,} with {self._shown(x)}" for x, count in self.doubted.most_common()]

    def _add_example(self, where: str, why: Dropped | Doubt) -> None:
        if len(examples := self.examples.setdefault(why.reason, [])) < _EXAMPLES:
            examples.append(f"{where}: {why.detail}" if why.detail else where)

    def _shown(self, reason: str) -> str:
        return (
            f"{reason} ({'; '.join(self.examples[reason])})" if reason in self.examples else reason
        )
