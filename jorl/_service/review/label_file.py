"""The labels as lines of JSON. A line that no answer changes is written back as it was."""

import json
from collections.abc import Iterator
from pathlib import Path

from jorl._core.errors import JorlError, PostError
from jorl._io.readers.annotations import is_export
from jorl._service.review.record import Record

_BOM = "\ufeff"
_REMEDY = (
    "It is left as it is. Review adds only to jorl's own labels, in UTF-8 with one post a line: "
    "mend it, or give --labels a new name. `jorl train` takes several files."
)


class LabelFile:
    def __init__(self, path: Path, data: bytes) -> None:
        try:
            text = data.decode()
        except UnicodeDecodeError:
            raise JorlError(f"{path} is not text in UTF-8. {_REMEDY}") from None
        self._bom = _BOM if text.startswith(_BOM) else ""
        self._newline = "\r\n" if "\r\n" in text else "\n"
        self._lines: list[str | None] = []
        self._records: dict[str, tuple[int, Record]] = {}
        *lines, last = text.removeprefix(_BOM).split("\n")
        for number, line in enumerate([*lines, last] if last else lines):
            self._lines.append(line := line.removesuffix("\r"))
            if line.strip():
                record = _checked(line, f"{path}:{number + 1}")
                self._records[record.key] = number, record

    def __iter__(self) -> Iterator[Record]:
        return (record for _, record in self._records.values())

    def get(self, key: str) -> Record | None:
        return self._records[key][1] if key in self._records else None

    def line(self, key: str) -> str | None:
        return self._records[key][1].line if key in self._records else None

    def set(self, key: str, line: str | None) -> None:
        """None removes the post."""
        if key in self._records:
            at, _ = self._records.pop(key)
        else:
            at = len(self._lines)
            self._lines.append(None)
        self._lines[at] = line
        if line is not None:
            self._records[key] = at, Record(line)

    def encode(self) -> bytes:
        lines = (line + self._newline for line in self._lines if line is not None)
        return (self._bom + "".join(lines)).encode()


def _checked(line: str, origin: str) -> Record:
    try:
        fields = json.loads(line)
        if isinstance(fields, dict) and not is_export(fields):
            _ = (record := Record(line)).post
            return record
        problem = "this is no labeled post"
    except PostError as error:
        problem = str(error)
    except (ValueError, RecursionError):
        problem = "this is not one object of JSON"
    raise JorlError(f"{origin}: {problem}. {_REMEDY}")
