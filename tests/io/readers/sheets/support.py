"""Made-up posts, the rows that jorl writes for them, and the labels that edited rows give."""

import csv
import io
import warnings
from dataclasses import dataclass
from functools import cache, partial

from jorl._core.labels import NIL, LabeledPost
from jorl._core.members import members
from jorl._core.opening import PEEK_BYTES
from jorl._core.tables.lines import BadLine
from jorl._io.readers.labeled_files import read_labeled_members
from jorl._io.readers.sheets.labels import SheetUse
from jorl._io.writers import table
from jorl._places.linker import Linker
from jorl._places.model import Model
from tests.support import read

PARIS, PARIS_TEXAS, LEEDS = "geonames:2988507", "geonames:4717560", "geonames:2644688"
TEXTS = [
    "Flooding in Paris and in Leeds tonight",
    "@anna the train from Zürich to Milan is late",
    "🌧🌧 so wet\r\nin Glasgow\r\nand in Dublin 🌧 and in Glasgow again",
    "=== storm near São Paulo ===",
    "Roads closed in Calgary; ask at the blue barn",
    "Snow in Denver, Colorado and in Oslo",
    "Flying from Tokyo to New York City, then on to Lima",
    "'@ben is in Madrid now",
]
POSTS = [{"id": str(1234567890123456001 + n), "text": x} for n, x in enumerate(TEXTS)]


@cache
def model():
    return Model.load(None)


def output(posts=POSTS, named=None, layout="places", link=None, **options):
    link = link or partial(Linker(model()).link, **options)
    encoded = [table.encode(layout, False, x, link(x)) for x in read(posts, **named or {})]
    table.write(layout, encoded, stream := io.BytesIO())
    return list(csv.DictReader(io.StringIO(stream.getvalue().decode(), newline="")))


def row_of(rows, mention):
    return next(row for row in rows if row["mention"] == mention)


def saved(rows, encoding="utf-8", **dialect):
    writer = csv.DictWriter(text := io.StringIO(), list(rows[0]), **dialect)
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue().encode(encoding, "replace")


@dataclass
class Read:
    posts: list[LabeledPost]
    problems: list[str]
    remarks: str

    @property
    def labels(self):
        """Each name with its id, or else NIL, "span" or "unknown"."""

        def meaning(x):
            return "unknown" if x.ignore else "span" if x.link is None else str(x.link or NIL)

        return [(p.text[x.start : x.end], meaning(x)) for p in self.posts for x in p.labels]


def labels_of(rows, use=None, name="out.csv"):
    content = rows if isinstance(rows, bytes) else saved(rows)
    stream = io.BufferedReader(io.BytesIO(content), PEEK_BYTES)
    with warnings.catch_warnings(record=True, action="always") as caught:
        items = list(read_labeled_members(members(stream, name), use=use or SheetUse(model())))
    return Read(
        [x for x in items if isinstance(x, LabeledPost)],
        [str(x) for x in items if isinstance(x, BadLine)],
        "\n".join(str(x.message) for x in caught),
    )


def as_written(rows):
    return [(row["mention"], row["place_id"] or "NIL") for row in rows]
