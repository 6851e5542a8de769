"""Links a dropped file, part by part.

A part's name and bytes follow from the file's version and the model's, which is fixed at the first
attempt. So an attempt that is repeated, or runs beside another, only writes the same again.
"""

import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass, field
from itertools import islice
from typing import Any

from jorl._core.errors import JorlError, StoreError
from jorl._core.opening import compression_of
from jorl._core.post import ignored_fields
from jorl._core.s3.bucket import Bucket
from jorl._core.s3.calls import MissingError
from jorl._core.s3.registry import LAYOUT_VERSION
from jorl._core.tables.columns import NamedFields
from jorl._io.batches import one_by_one
from jorl._io.readers.files import PostFiles
from jorl._io.readers.posts import Block, Part, items_of
from jorl._io.writers.jsonl import is_located
from jorl._places.linker import Linker, bound_batch
from jorl._service.drops import ENTITIES_FOLDER, Drop
from jorl._service.serving import Serving
from jorl._service.typed_options import is_on, link_options
from jorl._service.versions import NO_BASE, NO_MODEL, Entities
from jorl._service.written import A_REPOST, Written, written_records

PART_BYTES = 48_000_000  # each part costs two PUTs, as much as a third of a second's work
# A continued file is read again up to where it stopped, which must leave time to go on.
MAX_DROP_BYTES = 5_000_000_000
MAX_DROP_RECORDS = 50_000_000
MAX_ZSTD_BYTES = 1_000_000_000  # with a long window, all that is unpacked stays in memory

_ENTITY_PARTS_A_PART = 6  # entities are slower, and a part must end in the time held back for it
_BYTES_A_RECORD = 50  # so that a part of records with no output ends too

Manifest = dict[str, Any]


@dataclass
class Progress:
    records: int = 0
    posts: int = 0
    mentions: int = 0
    rejected: int = 0
    not_posts: int = 0
    located: int | None = None  # each of these two is counted only if its option is given
    reposts: int | None = None
    ignored: dict[str, int] = field(default_factory=dict)
    result_parts: list[str] = field(default_factory=list)
    rejected_parts: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Bulk:
    drops: Bucket
    results: Bucket
    places: Serving[Linker]
    entities: Serving[Entities]

    def process(self, drop: Drop, has_time: Callable[[], bool]) -> Manifest | None:
        """Link a drop and return its manifest, or None if time ran out: call again to resume."""
        folder = self.results.under(drop.folder)
        manifest: Manifest | None = folder.read_json("manifest.json")
        if manifest is None:
            if (manifest := self._work(drop, folder, has_time)) is None:
                return None
            folder.write_json("manifest.json", manifest)
        self._note_if_newest(drop, folder)
        return manifest

    def _work(self, drop: Drop, folder: Bucket, has_time: Callable[[], bool]) -> Manifest | None:
        scratch = self.results.under(f"scratch/{drop.digest}")
        is_entities = drop.key.startswith(ENTITIES_FOLDER)
        serving: Serving[Any] = self.entities if is_entities else self.places
        version = _fixed_version(scratch, serving)
        if version is None and not is_entities:
            raise StoreError(NO_MODEL)
        progress = Progress(**scratch.read_json("progress") or {})
        problem, remarks = None if version else NO_BASE, list[str]()
        if version:
            linker = serving.exactly(version).linker
            try:
                typed = self._metadata(drop)
                if drops_reposts := is_on(typed, "no-retweets"):
                    progress.reposts = progress.reposts or 0
                if locate := not is_entities and is_on(typed, "locate"):
                    progress.located = progress.located or 0
                link = (
                    one_by_one(linker.link)
                    if is_entities
                    else bound_batch(linker, locate=locate, **link_options(typed))
                )
                parts = _after(progress.records, self._parts(drop, drops_reposts, remarks))
                lines = written_records(parts, link, drop.key, drops_reposts)
                part_bytes = PART_BYTES // _ENTITY_PARTS_A_PART if is_entities else PART_BYTES
                if not _write_parts(lines, part_bytes, folder, scratch, progress, has_time):
                    return None
                if progress.rejected and not (progress.posts or progress.reposts):
                    problem = "No post could be read; the rejected lines say why."
            except JorlError as error:
                if isinstance(error, StoreError) and not isinstance(error, MissingError):
                    raise
                problem = str(error)
        counts = _counts(progress)
        remarks += ignored_fields(counts.pop("ignored"))
        return {
            "layout": LAYOUT_VERSION,
            "source": {"bucket": self.drops.name, "key": drop.key, "version": drop.version},
            "task": "entities" if is_entities else "places",
            "model_version": version,
            "status": "failed" if problem else "done",
            "error": problem,
            "warnings": remarks,
            **counts,
        }

    def _metadata(self, drop: Drop) -> Mapping[str, str]:
        opened = self.drops.open(drop.key, drop.version)
        opened.stream.close()
        return opened.metadata

    def _parts(self, drop: Drop, drops_reposts: bool, remarks: list[str]) -> Iterator[Part]:
        """Each attempt reads from the start, so the last one gathers all the readers' remarks."""
        opened = self.drops.open(drop.key, drop.version)
        named = NamedFields(opened.metadata.get("text-field"), opened.metadata.get("id-field"))
        with opened.stream as stream:
            if opened.size > MAX_DROP_BYTES:
                raise JorlError(f"The file is over {MAX_DROP_BYTES:,} bytes; split it.")
            most_bytes = MAX_ZSTD_BYTES if compression_of(stream) == "zstd" else MAX_DROP_BYTES
            encoding = opened.metadata.get("encoding")
            files = PostFiles(
                named,
                encoding,
                most_bytes=most_bytes,
                warn=remarks.append,
                drops_reposts=drops_reposts,
            )
            yield from files.only(stream, drop.key)

    def _note_if_newest(self, drop: Drop, folder: Bucket) -> None:
        """Update latest.json if S3 says this version is the newest, whatever the events' order."""
        above = self.results.under(drop.key_folder)
        note = json.dumps({"version": drop.version, "manifest": f"{folder.prefix}manifest.json"})
        while True:
            _, etag = above.read_tagged("latest.json")
            is_newest = self.drops.newest_version(drop.key) == drop.version
            if not is_newest or above.write_if("latest.json", note.encode(), etag):
                return


def _counts(progress: Progress) -> dict[str, Any]:
    return {name: value for name, value in asdict(progress).items() if value is not None}


def _fixed_version(scratch: Bucket, serving: Serving[Any]) -> str | None:
    version, _ = scratch.read_tagged("version")
    if version is None and (loaded := serving.current()):
        scratch.write_if("version", loaded.version.encode(), None)
        version = scratch.read("version")
    return version.decode() if version else None


def _after(done: int, parts: Iterable[Part]) -> Iterator[Part]:
    """All but the first `done` records, up to the limit. No posts are made of those passed over."""
    start = 0
    for part in parts:
        end = start + (len(part.records.lines) if isinstance(part, Block) else 1)
        if done <= start and end <= MAX_DROP_RECORDS:
            yield part
        elif done < end:
            yield from islice(items_of([part]), max(0, done - start), MAX_DROP_RECORDS - start)
        if (start := end) > MAX_DROP_RECORDS:
            raise JorlError(f"The file has over {MAX_DROP_RECORDS:,} records; split it.")


def _write_parts(
    written: Iterator[Written],
    part_bytes: int,
    folder: Bucket,
    scratch: Bucket,
    progress: Progress,
    has_time: Callable[[], bool],
) -> bool:
    """Return whether all are written. Each is uploaded while the next is linked."""

    def upload(part: list[Written], is_last: bool) -> None:
        _write_part(part, folder, progress)
        if not is_last:
            scratch.write_json("progress", _counts(progress))

    with ThreadPoolExecutor(1) as uploader:
        uploading = uploader.submit(lambda: None)
        try:
            while True:
                part, is_last = _next_part(written, part_bytes)
                uploading.result()
                uploading = uploader.submit(upload, part, is_last)
                if is_last or not has_time():
                    return is_last
        finally:
            uploading.result()


def _next_part(written: Iterator[Written], part_bytes: int) -> tuple[list[Written], bool]:
    """Its records, and whether the file ends before it is full."""
    part, size = [], 0
    for record in written:
        part.append(record)
        if (size := size + (len(record[0]) or _BYTES_A_RECORD)) >= part_bytes:
            return part, False
    return part, True


def _write_part(part: list[Written], folder: Bucket, progress: Progress) -> None:
    """`progress` is updated last."""
    posts = [line for line, count, _ in part if count is not None]
    rejected = [line for line, count, _ in part if count is None and line]
    for kind, lines, names in (
        ("posts", posts, progress.result_parts),
        ("rejected", rejected, progress.rejected_parts),
    ):
        if lines:
            names.append(f"{kind}-{len(names):05}.jsonl")
            folder.write(names[-1], b"".join(lines))
    progress.records += len(part)
    progress.posts += len(posts)
    progress.mentions += sum(count or 0 for _, count, _ in part)
    ignored = Counter(problem for line, _, problems in part if line for problem in problems)
    progress.ignored = dict(ignored + Counter(progress.ignored))
    progress.rejected += len(rejected)
    progress.not_posts += len(part) - len(posts) - len(rejected)
    if progress.located is not None:
        progress.located += sum(map(is_located, posts))
    if progress.reposts is not None:
        progress.reposts += (reposts := part.count(A_REPOST))
        progress.not_posts -= reposts
