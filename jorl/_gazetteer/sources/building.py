"""Builds a gazetteer from source files, and reports what happened to every row."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from jorl._core.bundle import is_bundle
from jorl._core.errors import GazetteerError
from jorl._core.post import FilePost, NoPost
from jorl._core.tables.lines import BadLine
from jorl._gazetteer.compiler import compile_gazetteer
from jorl._gazetteer.dictionary import with_aliases
from jorl._gazetteer.gazetteer import WORLD, Gazetteer
from jorl._gazetteer.matching import GLOBAL_IDS
from jorl._gazetteer.merging import merge_gazetteers, warn_of_shared_ids
from jorl._gazetteer.profile import Profile
from jorl._gazetteer.sources.checkins import CheckIn, Visits, check_in_of
from jorl._gazetteer.sources.columns import Columns
from jorl._gazetteer.sources.corrections import alias_rows, read_aliases, read_blocklist
from jorl._gazetteer.sources.filters import Filters
from jorl._gazetteer.sources.formats import read_source
from jorl._gazetteer.sources.pieces import moved_into
from jorl._gazetteer.sources.report import Report
from jorl._gazetteer.sources.rows import Doubt, Dropped, Row
from jorl._gazetteer.stacking import (
    entries_of,
    named_rows,
    rows_of,
    select,
    with_ancestors,
    with_entries,
)
from jorl._gazetteer.streets.arrays import with_street_aliases
from jorl._gazetteer.translations import keys_in_any_language
from jorl._kernel.core import name_key

_EXAMPLES = 3


@dataclass(frozen=True)
class Build:
    sources: Sequence[Path | Gazetteer]
    columns: Columns = field(default_factory=Columns)
    filters: Filters = field(default_factory=Filters)
    check_ins: Iterable[FilePost | NoPost | BadLine] | None = None
    aliases: Path | None = None
    blocklist: Path | None = None
    world: Gazetteer | None = None  # whose towns give rows their areas
    encoding: str | None = None

    def run(self, advance: Callable[[], object] = lambda: None) -> tuple[Gazetteer, Report]:
        """Build the gazetteer. `advance` is called as each row is read, and as it is compiled."""
        report = Report()
        blocked = read_blocklist(self.blocklist, self.encoding) if self.blocklist else set()
        aliases = read_aliases(self.aliases, self.encoding) if self.aliases else []
        parts = list(self._compiled(report, blocked, advance))
        if not parts:
            names = ", ".join(str(x) if isinstance(x, Path) else WORLD for x in self.sources)
            why = ", ".join(report.reasons()) or "it holds no place"
            raise GazetteerError(f"No row of {names} is left: {why}.")
        gazetteer = parts[0]
        if len(parts) > 1 or self.world is not None:
            warn_of_shared_ids([part for part in parts if part is not self.world])
            gazetteer = merge_gazetteers(parts, self.world, report.merged)
        named = []
        for line, alias, rows in alias_rows(aliases, gazetteer):
            named += [(alias, row) for row in rows]
            if not rows:
                problem = f"no kept row has the id or name given for {alias!r}"
                report.bad_lines.append(BadLine(str(self.aliases), line, problem))
        if streets := gazetteer.streets:
            gazetteer = replace(gazetteer, streets=with_street_aliases(streets, named))
            report.streets = (
                f"{len(streets):,} streets and rivers, with {streets.crossing_count:,} crossings"
            )
        return with_aliases(gazetteer, named) if named else gazetteer, report

    def _compiled(
        self, report: Report, blocked: set[str], advance: Callable[[], object]
    ) -> Iterator[Gazetteer]:
        """Each source that has a row left. They are compiled apart, as each has its own scale."""
        sieve = _Sieve(self.filters, blocked, report)
        is_alone = sum(isinstance(source, Path) for source in self.sources) == 1
        read: list[Gazetteer | list[Profile]] = []
        for number, source in enumerate(self.sources, 1):
            if isinstance(source, Gazetteer) or is_bundle(source):
                read.append(source if isinstance(source, Gazetteer) else Gazetteer.load(source))
            else:
                id_prefix = "row:" if is_alone else f"row:{number}."
                rows = read_source(source, self.columns, id_prefix, self.encoding)
                if box := self.filters.box:
                    rows = (
                        (at, moved_into(box, x) if isinstance(x, Profile) else x) for at, x in rows
                    )
                if self.check_ins is None:  # the counts are final, so none need wait in memory
                    rows = self._without_unpopular(rows)
                read.append(list(sieve.wanted(source, is_alone, rows, advance)))
        if self.check_ins is not None:
            profiles = [place for part in read if isinstance(part, list) for place in part]
            report.check_ins = Visits(profiles).add_all(self._read_check_ins(report))
        while read:
            if isinstance(part := read.pop(0), Gazetteer):
                if len(part := sieve.cut(part)):
                    yield part
            elif part := self._popular(part, report):
                report.kept += len(part)
                yield compile_gazetteer(part, blocked, advance)
        if idle := sieve.idle_entries():
            shown = "; ".join(repr(entry[:40]) for entry in idle[:_EXAMPLES])
            report.notes.append(
                f"blocklist: {len(idle):,} of {len(blocked):,} entries are no row's id or main "
                f"name, and so block only that spelling ({shown})"
            )

    def _read_check_ins(self, report: Report) -> Iterator[CheckIn | None]:
        for item in self.check_ins or ():
            if isinstance(item, BadLine):
                report.bad_lines.append(item)
            else:
                yield check_in_of(item)

    def _without_unpopular(self, rows: Iterable[Row]) -> Iterator[Row]:
        for where, row in rows:
            if isinstance(row, Profile) and (why := self.filters.rejection_reason_by_counts(row)):
                yield where, Dropped(self.filters.rejection_reason(row) or why, is_fault=False)
            else:
                yield where, row

    def _popular(self, profiles: Iterable[Profile], report: Report) -> list[Profile]:
        kept = []
        for place in profiles:
            if reason := self.filters.rejection_reason_by_counts(place):
                report.drop("", Dropped(reason, is_fault=False))
            else:
                kept.append(place)
        return kept


class _Sieve:
    """Leaves out the rows that are faulty, blocked, filtered out or repeated, and reports them."""

    def __init__(self, filters: Filters, blocked: set[str], report: Report) -> None:
        self._filters, self._blocked, self._report = filters, blocked, report
        self._blocked_names = set(map(name_key, blocked))
        self._met: set[str | int] = set()  # the blocked ids and keys of names that a row had
        self._first_seen: dict[str, tuple[Path, str, Profile]] = {}

    def wanted(
        self, path: Path, is_alone: bool, rows: Iterable[Row], advance: Callable[[], object]
    ) -> Iterator[Profile]:
        is_kept = False
        for where, row in rows:
            where = where if is_alone else f"{path} {where}"
            if isinstance(row, Doubt):
                if is_kept:
                    self._report.doubt(where, row)
                continue
            advance()
            is_kept = False
            if isinstance(row, Dropped):
                self._report.drop(where, row)
            elif is_kept := self._passes(row) and self._is_new(path, where, row, is_alone):
                yield row

    def cut(self, built: Gazetteer) -> Gazetteer:
        """The wanted rows of a compiled source. Their areas stay, if only with no names."""
        kept = named_rows(built)
        if not self._blocked and self._filters == Filters():
            self._report.kept += int(kept.sum())
            return built
        for row in np.flatnonzero(kept).tolist():
            x = built.stored_link(row)
            place = Profile(x.id, x.name, x.lat, x.lon, x.kind, x.country, categories=x.categories)
            kept[row] = self._passes(place)
        self._report.kept += int(kept.sum())
        keys, entries = entries_of(built)
        is_blocked = np.isin(keys, keys_in_any_language(self._blocked, built.languages))
        named = with_entries(built, kept[entries["row"]] & ~is_blocked)
        return select(named, with_ancestors(rows_of(built), kept))

    def idle_entries(self) -> list[str]:
        """Those of the blocklist that have left out no row."""
        return sorted(x for x in self._blocked if self._met.isdisjoint((x, name_key(x))))

    def _passes(self, row: Profile) -> bool:
        if self._blocked and (row.id in self._blocked or name_key(row.name) in self._blocked_names):
            self._met |= {row.id, name_key(row.name)}
            reason: str | None = "on the blocklist"
        else:
            reason = self._filters.rejection_reason(row)
        if reason:
            self._report.drop("", Dropped(reason, is_fault=False))
        return not reason

    def _is_new(self, path: Path, where: str, row: Profile, is_alone: bool) -> bool:
        first_path, first_where, first = self._first_seen.setdefault(row.id, (path, where, row))
        if first is row:
            return True
        if first_path != path and row.id.startswith(GLOBAL_IDS):
            self._first_seen[row.id] = path, where, row
            return True  # merging joins the two
        if (first.name, first.lat, first.lon) != (row.name, row.lat, row.lon):
            raise GazetteerError(
                f"{f'{path}: ' if is_alone else ''}{first_where} and {where} share the id "
                f"{row.id!r}; give each place its own."
            )
        self._report.drop(where, Dropped("a repeat of an earlier row"))
        return False


def compile_source(path: Path, encoding: str | None = None) -> Gazetteer:
    """Build a gazetteer from one file with default options. One warning tells what was left out."""
    gazetteer, report = Build([path], encoding=encoding).run()
    told = {"left out rows": report.reasons(), "kept rows": report.doubts()}
    parts = [f"{what}: {', '.join(counts)}" for what, counts in told.items() if counts]
    if parts := parts + report.notes:
        warnings.warn(f"{path}: {'; '.join(parts)}.", stacklevel=2)
    return gazetteer
