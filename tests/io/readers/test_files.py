"""Files however they are encoded and packed."""

import bz2
import datetime
import gzip
import io
import json
import lzma
import random
import warnings
import zipfile

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from backports import zstd

from jorl import JorlError
from jorl._cli.inputs import Inputs
from jorl._core.opening import PEEK_BYTES, stream_of
from jorl._core.tables.lines import BadLine
from jorl._io.readers.files import PostFiles
from jorl._io.readers.posts import items_of
from tests.support import jorl, json_lines, read, workbook, zipped

CSV = "id,text\r\n1,It’s wet in Zürich\r\n2,«\xa0Café\xa0» à São Paulo – 5 €\r\n"
TEXTS = ["It’s wet in Zürich", "«\xa0Café\xa0» à São Paulo – 5 €"]
NOISE = random.Random(0).randbytes(3000)
PNG = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\1\0\0\0\1\x08\x06\0\0\0\x1f\x15\xc4\x89"


def texts(items):
    return [str(x) if isinstance(x, BadLine) else x.text for x in items]


def long_window(data):
    """As `zstd --long=31` writes from a pipe."""
    packer = zstd.ZstdCompressor(options={zstd.CompressionParameter.window_log: 31})
    return packer.compress(data) + packer.flush()


def piped(content, name="posts", step=1000, **options):
    blocks = (content[at : at + step] for at in range(0, len(content), step))
    return list(items_of(PostFiles(**options).only(stream_of(blocks), name)))


PACKERS = {
    "gzip": gzip.compress,
    "bzip2": bz2.compress,
    "xz": lzma.compress,
    "zstd": zstd.compress,
    "long-zstd": long_window,
    "zip": lambda data: zipped({"posts": data}),
    "gzip-in-zip": lambda data: zipped({"posts.gz": gzip.compress(data)}),
}


@pytest.mark.filterwarnings("ignore:.*Windows-1252")
@pytest.mark.parametrize("pack", [bytes, *PACKERS.values()], ids=["plain", *PACKERS])
@pytest.mark.parametrize(
    "content",
    [
        *(CSV.encode(x) for x in ("utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252")),
        f"\ufeff{CSV}".encode("utf-16-be"),
    ],
    ids=range(6),
)
def test_the_encoding_and_the_packing_change_nothing(content, pack):
    assert texts(read(pack(content))) == texts(piped(pack(content))) == TEXTS


@pytest.mark.parametrize("ending", ["", "\n"])
def test_windows_1252_may_first_show_far_into_a_file(ending):
    content = "rain\n" * PEEK_BYTES + "snow in Malmö" + ending
    with pytest.warns(UserWarning, match="a.txt is read as Windows-1252.*--encoding"):
        assert texts(read(content.encode("cp1252"), "a.txt"))[-1] == "snow in Malmö"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("padding", range(4))
def test_a_block_may_end_inside_a_character(encoding, padding):
    text = "a" * padding + "é😀" * PEEK_BYTES
    with warnings.catch_warnings(action="error"):
        assert texts(read(text.encode(encoding), "a.txt")) == [text]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Пожар в Москве", "cp1251"),
        ("東京で地震がありました", "shift_jis"),
        ("Flood in Leeds", "UTF-16LE"),
    ],
)
def test_another_encoding_is_asked_for(text, encoding):
    content = f"{text}\n".encode(encoding)
    assert texts(read(content, encoding=encoding)) == [text]
    try:
        (problem,) = texts(read(content))
    except JorlError as error:
        problem = str(error)
    assert "--encoding" in problem


def test_a_damaged_line_of_utf_8_spoils_no_other():
    lines = ["Пожар в Москве 😍".encode(), b"cut \xe2\x82", "Zürich".encode()]
    first, bad, last = texts(read(b"\n".join(lines), "a.txt"))
    assert (first, last) == ("Пожар в Москве 😍", "Zürich") and "a.txt:2: it is not UTF-8" in bad


@pytest.mark.parametrize("name", ["klingon", "base64", ""])
def test_an_unknown_encoding_is_refused(name):
    with pytest.raises(JorlError, match="There is no encoding"):
        read("a", encoding=name)


@pytest.mark.parametrize(
    "text", ["BZh9 in Leeds", "BM and MZ", "\x1b[31mLeeds\x1b[0m", "a\0b", "a\u200b.com ἞8἞6 Leeds"]
)
def test_text_is_not_taken_for_another_kind_of_file(text):
    assert texts(read(text)) == [text]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (PNG, "binary file"),
        (NOISE, "binary file"),
        (gzip.compress(PNG), "binary file"),
        (zipped({"a.png": PNG}), "binary file"),
        (b"%PDF-1.4\n1 0 obj\n", "binary file"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(500), "binary file"),
        (b"<!DOCTYPE html>\n<p>Leeds", "HTML or XML"),
        (zipped({"[Content_Types].xml": "", "word/document.xml": "Leeds"}), "document"),
        (zipped({"xl/workbook.xml": "<"}), "workbook is damaged"),
        (zipped({"folder/": "", ".DS_Store": "x"}), "no file to read"),
        (zipped({"a.txt": "Leeds"}, zipfile.ZIP_BZIP2), "unpack it"),
        (zipped({"a.txt": "Leeds"}, zipfile.ZIP_STORED).replace(b"Leeds", b"Leads"), "damaged"),
        (zstd.compress(NOISE)[:6] + bytes(range(255, 0, -1)), "damaged"),
        (lzma.compress(NOISE)[:20] + NOISE, "damaged"),
        *((pack(CSV.encode())[:-9], "cut off") for pack in PACKERS.values()),
    ],
    ids=range(14 + len(PACKERS)),
)
def test_a_file_that_cannot_be_read_is_named_with_the_cause(content, message):
    with pytest.raises(JorlError, match=f"given.*{message}"):
        read(content, "given")


@pytest.mark.parametrize("pack", PACKERS.values(), ids=PACKERS)
def test_a_bomb_is_refused_before_any_post(pack):
    parts = PostFiles().only(io.BufferedReader(io.BytesIO(pack(b"a\n" * 5_000_000))), "bomb")
    with pytest.raises(JorlError, match="over 600 times its size"):
        next(parts)


@pytest.mark.parametrize("pack", PACKERS.values(), ids=PACKERS)
def test_the_limit_on_bytes_holds_for_every_packing(pack):
    with pytest.raises(JorlError, match="over 1,000 bytes"):
        piped(pack(NOISE.hex().encode()), most_bytes=1000)


def test_a_workbook_cannot_repeat_one_text_without_end():
    with pytest.raises(JorlError, match="over 600 times its size"):
        read(workbook(Posts=[["text"], *[["a" * 30_000]] * 300]))


def test_each_file_of_a_zip_is_read_and_what_holds_no_post_is_named():
    files = {"a.csv": CSV, "README.txt": "Hello", "__MACOSX/._a.csv": PNG, "b/c.png": PNG}
    files |= {"b/d.xlsx": workbook(Posts=[["text"], ["Leeds"]]), "e.txt": "York"}
    with pytest.warns(UserWarning, match="Left out: x.zip/b/c.png is an image") as caught:
        assert texts(read(zipped(files), "x.zip")) == [*TEXTS, "Leeds", "York"]
    assert len(caught) == 1


@pytest.mark.parametrize("pack", [bytes, gzip.compress, PACKERS["zip"]])
def test_parquet_may_come_packed_or_from_a_pipe(pack):
    pq.write_table(pa.table({"text": TEXTS}), file := io.BytesIO())
    assert texts(piped(pack(file.getvalue()))) == TEXTS


def test_a_workbook_gives_what_its_csv_would():
    day, clock = datetime.datetime(2024, 1, 5), datetime.time(22, 30)
    rows = [
        ["Flood reports"],
        [],
        ["ID", "Date", "Time", "Message", "Lat", "Lon"],
        [7.0, day, clock, 'Rain, "heavy"_x000D_\nin Zürich _xD83D__xDE00_', 47.4, 8.5],
        ["008", None, day.replace(hour=3), 1984, None, None, "a note"],
    ]
    content = workbook(Notes=[["Made by hand"]], Posts=rows, Empty=[])
    with pytest.warns(UserWarning, match="Left out: a.xlsx/Notes"):
        first, second = piped(content, "a.xlsx", encoding="cp1251")
    assert (first.id, first.text) == ("7", 'Rain, "heavy"\r\nin Zürich 😀')
    assert (first.time, first.near) == ("2024-01-05T22:30:00Z", (47.4, 8.5))
    assert (second.id, second.text, second.time) == ("008", "1984", "2024-01-05T03:00:00Z")


def test_every_sheet_is_read_but_a_hidden_one():
    content = workbook(**{x: [["text"], [x]] for x in ("Leeds", "York", "Hull")})
    book = openpyxl.load_workbook(io.BytesIO(content))
    book["York"].sheet_state = "hidden"
    book.save(file := io.BytesIO())
    with pytest.warns(UserWarning, match="hidden sheet 'York'"):
        assert texts(read(file.getvalue())) == ["Leeds", "Hull"]


def test_a_sheet_that_understates_its_size_is_read_whole():
    with zipfile.ZipFile(io.BytesIO(workbook(Posts=[["id", "text"], [1, "a"]]))) as book:
        parts = {x: book.read(x).replace(b'"A1:B2"', b'"A1:A1"') for x in book.namelist()}
    assert texts(read(zipped(parts))) == ["a"]


def test_a_refused_file_leaves_the_output_alone(tmp_path):
    (tmp_path / "photo.png").write_bytes(PNG)
    (output := tmp_path / "out.jsonl").write_text("earlier")
    done = jorl("link", tmp_path / "photo.png", "-o", output)
    assert done.returncode == 2 and "photo.png is an image" in done.stderr
    assert output.read_text() == "earlier"


@pytest.mark.parametrize(("posts", "places"), [("cp1251", "utf-8"), ("utf-8", "cp1251")])
def test_one_encoding_serves_posts_and_gazetteers_beside_utf_8(tmp_path, posts, places):
    (file := tmp_path / "a.csv").write_text("text\nПожар: Москва горит\n", posts)
    (rows := tmp_path / "g.csv").write_text("id,name,lat,lon\nm,Москва,55.7,37.6\n", places)
    output = jorl("link", file, "--gazetteer", rows, "--encoding", "windows-1251").stdout
    assert [x["link"]["id"] for x in json_lines(output)[0]["mentions"]] == ["m"]


def archive_file(name, key, records):
    return f"window.YTD.{name}.part0 = " + json.dumps([{key: x} for x in records], indent=2)


START = "Storm & flood update: " + "the water is still rising, " * 9
LONG = [f"{START}now in {town}" for town in ("Leeds", "York")]
CUT = f"@ann {START.replace('&', '&amp;')}no… https://t.co/a1"
X_ARCHIVE = {
    "Your archive.html": "<html>",
    "data/direct-messages.js": archive_file("direct_messages", "dm", [{"text": "private"}]),
    "data/tweets.js": archive_file(
        "tweets",
        "tweet",
        [
            {"id_str": "1", "full_text": CUT, "created_at": "Tue Sep 10 09:00:01 +0000 2024"},
            {"id_str": "2", "full_text": "Storm…", "created_at": "Mon Sep 09 08:00:00 +0000 2024"},
        ],
    ),
    "data/tweets-part1.js": archive_file(
        "tweets",
        "tweet",
        [{"id_str": "3", "full_text": CUT, "created_at": "Tue Sep 10 08:00:00 +0000 2024"}],
    ),
    "data/note-tweet.js": archive_file(
        "note_tweet",
        "noteTweet",
        [
            {"noteTweetId": f"9{hour}", "createdAt": f"2024-09-10T0{hour}:00:00.000Z", "core": core}
            for hour, core in ((8, {"text": LONG[0]}), (9, {"text": LONG[1]}))
        ],
    ),
    "data/tweets_media/1.png": "\0" * 9,
}
WHOLE = [("1", LONG[1]), ("2", "Storm…"), ("3", LONG[0])]


def test_an_x_archive_gives_its_long_posts_whole_and_nothing_private():
    with warnings.catch_warnings(action="error"):
        assert [(x.id, x.text) for x in read(zipped(X_ARCHIVE))] == WHOLE


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["."], WHOLE),
        (["data"], WHOLE),
        (["data/tweets.js", "data/note-tweet.js", "data/tweets-part1.js"], WHOLE),
        (["data/note-tweet.js"], [("98", LONG[0]), ("99", LONG[1])]),
    ],
)
def test_an_x_archive_may_be_a_folder(tmp_path, names, expected):
    for name, content in X_ARCHIVE.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(content)
    inputs = Inputs([str(tmp_path / name) for name in names])
    assert [(x.id, x.text) for x in inputs.posts()] == expected
