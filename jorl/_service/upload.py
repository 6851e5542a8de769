"""Makes the report of a file that the page of `jorl serve` sends."""

import json
import re
from collections.abc import Mapping
from dataclasses import replace
from http import HTTPStatus
from io import BufferedReader, BytesIO

from jorl._core.errors import JorlError
from jorl._core.tables.columns import NamedFields
from jorl._core.tables.lines import BadLine
from jorl._io.batches import Work
from jorl._io.readers.column_samples import column_samples
from jorl._io.readers.files import PostFiles
from jorl._io.run import Run, encoding
from jorl._io.writers.formats import Format, Style, writer
from jorl._places.linker import Linker, bound_batch
from jorl._service.api import Reply
from jorl._service.typed_options import is_on, link_options

SUMMARY_HEADER = "Jorl-Summary"  # JSON, for the page's status line

_NAMED_LINES = 10
_COLUMN_FLAG = "--text-field"
# The readers' advice names the command's flags, which a page does not have.
_PAGE_WORDING = {
    r"(name|give) (one field|the text's column|the path) with --text-field(, as in \S+)?": (
        "choose the column that holds the text"
    ),
    r"If it is text, name its encoding with --encoding": "If it is text, save it as UTF-8",
    r", or name its encoding with --encoding": "",
    r"give --encoding": "save it as UTF-8",
}


def report(linker: Linker, base: Style, body: BufferedReader, query: Mapping[str, str]) -> Reply:
    """The report's page, or a refusal with `advice` in a page's words. Both list the columns."""
    name, named_lines = query.get("name", "Posts"), list[BadLine]()
    run = Run(lambda line: named_lines.extend([line][: _NAMED_LINES - len(named_lines)]))
    remarks: list[str] = []
    named, drops_reposts = NamedFields(query.get("text-field")), is_on(query, "no-retweets")
    files = PostFiles(named, warn=remarks.append, drops_reposts=drops_reposts)
    locate = is_on(query, "locate")

    def left_out() -> list[str]:
        return [*run.left_out(), *map(_for_a_page, [*remarks, *map(str, named_lines)])]

    options = link_options(query) | {"locate": locate}
    style = replace(
        base,
        layout="locations" if locate else "places",
        title=name,
        left_out=left_out,
        options={**options, "no_retweets": drops_reposts, **base.options},
    )
    link = bound_batch(linker, **options)
    work = Work(lambda: link, Format.HTML, style, drops_reposts)
    html, page = writer(Format.HTML, style), BytesIO()
    columns = list(column_samples(body, name).items())
    body.seek(0)
    try:
        with encoding(work) as encode:
            html.write(run.count(encode(files.only(body, name))), page)
    except JorlError as error:
        message = " ".join(map(str, (error, *named_lines[:1])))
        advice = _for_a_page(message)
        needs_column = _COLUMN_FLAG in message
        if needs_column and columns and "may be a header" not in message:
            advice = f"It is unclear which column of {name} holds the posts. Choose it below."
        refusal = {"error": message, "advice": advice, "columns": columns}
        return Reply(HTTPStatus.BAD_REQUEST, json.dumps(refusal | {"needs_column": needs_column}))
    summary = {
        "posts": run.posts,
        "skipped": run.bad_lines + run.others.total(),
        "notes": [note[:300] for note in left_out()[:_NAMED_LINES]],
        "columns": columns,
    }
    headers = {"Content-Type": "text/html; charset=utf-8", SUMMARY_HEADER: json.dumps(summary)}
    return Reply(HTTPStatus.OK, page.getvalue().decode(), headers)


def _for_a_page(message: str) -> str:
    for flag, wording in _PAGE_WORDING.items():
        message = re.sub(flag, wording, message)
    return message
