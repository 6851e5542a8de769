import gzip
import json
from io import BufferedReader, BytesIO

import pytest

from jorl._io.writers.formats import Style
from jorl._service.upload import SUMMARY_HEADER, report
from tests.support import workbook, zipped

TABLE = b"key,words\n1,snow in Oslo\n"


def upload(linker, name, content, **query):
    return report(linker, Style(), BufferedReader(BytesIO(content)), {"name": name, **query})


@pytest.mark.parametrize(
    ("name", "content", "column"),
    [
        ("a.csv", TABLE, "words"),
        ("a.csv", TABLE.decode().replace(",", ";").encode("utf-16"), "words"),
        ("a.csv", b"Details,,Values\nkey,words,score\n1,snow in Oslo,3\n", "words"),
        ("a.csv.gz", gzip.compress(TABLE), "words"),
        ("a.zip", zipped({"a.csv": TABLE}), "words"),
        ("a.xlsx", workbook(posts=[["key", "words"], [1, "snow in Oslo"]]), "words"),
        ("a.jsonl", b'{"key": 1, "said": {"words": "snow in Oslo"}}\n', "said.words"),
    ],
    ids=["csv", "utf-16", "grouped", "gzip", "zip", "xlsx", "json"],
)
def test_an_unclear_file_lists_columns_that_then_work(linker, name, content, column):
    refusal = json.loads(upload(linker, name, content).body)
    assert [column, "snow in Oslo"] in refusal["columns"]
    assert "--text-field" in refusal["error"] and "--" not in refusal["advice"]
    reply = upload(linker, name, content, **{"text-field": column})
    assert json.loads(reply.headers[SUMMARY_HEADER])["posts"] == 1


def test_a_note_names_no_flag(linker):
    reply = upload(linker, "a.txt", "snow in Montréal again today\n".encode("cp1252"))
    (note,) = json.loads(reply.headers[SUMMARY_HEADER])["notes"]
    assert note.endswith("if it is not, save it as UTF-8.")
