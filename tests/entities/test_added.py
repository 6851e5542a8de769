"""A user's own entities, from their table to their mentions."""

import csv
import gzip
import io
import re

import pytest

from jorl import BundleError, EntityLinker, JorlError, Post
from jorl._core.bundle import pack_bundle, read_bundle
from jorl._entities.added.adding import Addition
from jorl._entities.base import Arrays, KnowledgeBase
from tests.support import FIXTURES, ROOT, found, jorl, json_lines, workbook

OFFICIALS = ROOT / "examples/officials.csv"
MAYOR, AGENCY = "Dana Whitlock", "Larkfield Emergency Management"


def added(kb, folder, content):
    (folder / "own.csv").write_bytes(content.encode(errors="surrogateescape"))
    arrays = Arrays.unpack(kb, "kb")
    addition = Addition(arrays, KnowledgeBase(arrays))
    (folder / "own.kb").write_bytes(addition.run([folder / "own.csv"]).pack())
    return addition


@pytest.fixture(scope="module")
def own_kb(kb, tmp_path_factory):
    folder = tmp_path_factory.mktemp("own")
    rows = [
        'World Health Office,org,WHO,,,\n"Fire, Rescue & Safety",org,,,,',
        "Hope Houston,person,Hope;Houston,,,",
        "North Depot,org,the depot,,buses and drivers,\nSouth Depot,org,the depot,,sandbags,",
    ]
    added(kb, folder, OFFICIALS.read_text() + "\n".join(rows))
    return folder / "own.kb"


@pytest.fixture(scope="module")
def entities(own_kb):
    return EntityLinker.load(own_kb)


@pytest.mark.parametrize(
    ("text", "ids"),
    [
        ("Dana Whitlock met Obama", [MAYOR, "Barack Obama"]),
        ("thanks dana whitlock and larkfield oem", [MAYOR, AGENCY]),
        ("RT @MayorDana: follow @readylarkfield, not @other", [MAYOR, AGENCY]),
        ("LEM opened a shelter #DanaWhitlock", [AGENCY, MAYOR]),
        ("we asked Whitlock's staff", [MAYOR]),
        ("@NASAEarth has a picture", ["NASA"]),
        ("call Fire, Rescue & Safety now", ["Fire, Rescue & Safety"]),
        ("new advice from the WHO today", ["World Health Office"]),
        ("Who knows who did it? I hope so", []),
        ("we met Peter Whitlock there", []),
        ("flooding in Houston, Texas", ["Houston", "Texas"]),
        ("Larkfield\nOEM", []),
        ("get sandbags at the depot", ["South Depot"]),
        ("the buses left the depot", ["North Depot"]),
    ],
)
def test_added_names_aliases_and_handles_are_linked(entities, text, ids):
    assert [id_ for _, id_ in found(entities.link(text)) if id_] == ids


def test_a_listed_handle_outranks_its_display_name_and_has_its_type(entities):
    post = Post("ask @ReadyLarkfield", display_names={"readylarkfield": "Barack Obama"})
    (mention,) = entities.link(post).mentions
    assert (mention.link.id, mention.link.url, mention.type) == (
        *(AGENCY, "https://example.org/lem", "ORGANIZATION"),
    )


@pytest.mark.parametrize(
    "content",
    [
        "name,type,aliases,handles\nAnn Lee,person,Annie;A. Lee,@ann\n",
        '\ufeffStaff\r\n\r\nName;Type;Aliases;Twitter\r\n;;;\r\nAnn Lee;PER;"Annie;A. Lee";ANN',
        "HANDLE\tFull Name\tAlias 1\tAlias 2\tKind\nx.com/ann\t Ann  Lee \tAnnie\tA. Lee\tPeople\n",
        'name,type,alias(es),url\nAnn Lee,Mayor,"Annie, A. Lee, @ann",N/A\n',
        "name,type,alias,handle\nAnn Lee,person,Annie,\nAnn Lee,,A. Lee,'@ann\n",
        "name;type;aliases;handles\nAnn Lee;person;['Annie', 'A. Lee'];['@ann']\n",
        'name;type;aliases;handles;url\nAnn Lee;person;{Annie,"A. Lee",NULL};{ann};\\N\n',
    ],
)
def test_tables_as_people_save_them(kb, tmp_path, content):
    (row,) = added(kb, tmp_path, content).rows.values()
    assert (row.name, row.type, row.aliases, row.handles) == (
        *("Ann Lee", "PERSON", ["Annie", "A. Lee"], ["ann"]),
    )


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        ("", "is empty"),
        ("name\n", "a header and no rows"),
        ("who,what\nAnn,x\n", "no column called name"),
        ("name,Name\nAnn,Bo\n", "the columns name and Name"),
        ("name,aliases\n,Annie\n", ":2: the name is empty"),
        ("name,aliases\nAnn,Annie,Nan\n", ":2: more cells"),
        ("name,aliases\n!!,Ann\n", ":2: '!!' is no name"),
        ('name,type\n"Ann,person\n', ":2: check the row's quotation marks"),
        ("name,handles\nAnn,@a\nBo,@A\n", ":3: @a is given to both"),
        ("name,role\nAnn,mayor\nAnn,nurse\n", ":3: 'Ann' is also at .*:2, with another desc"),
        ("name\nAnn\nJos\udc81\n", ":3: it is not UTF-8"),
    ],
)
def test_a_bad_table_is_refused_with_its_line(kb, tmp_path, content, problem):
    with pytest.raises(JorlError, match=problem):
        added(kb, tmp_path, content)


@pytest.mark.parametrize(
    ("columns", "cells", "note"),
    [
        ("aliases", "!!", "aliases that are no name"),
        ("type", "purple", "types"),
        ("handles", "ann.bsky.social", "handles"),
        ("url", "javascript:alert(1)", "urls"),
        ("lat,lon", "95,0", "coordinates"),
        ("lat,lon", "45,", "coordinates"),
        ("lat,lon", "0,0", "coordinates"),
        ("coordinates", '"[9.5, 47.1]"', "coordinates"),
        ("id", "NA", "N/A"),
    ],
)
def test_a_bad_detail_keeps_its_row_and_is_counted(kb, tmp_path, columns, cells, note):
    addition = added(kb, tmp_path, f"name,{columns}\nZorp,{cells}\nQuux,{cells}\n")
    assert addition.rows == added(kb, tmp_path, "name\nZorp\nQuux\n").rows
    (said,) = addition.notes
    assert re.search(rf"{note}.*: 2 \(first on line 2: ", said)


@pytest.mark.parametrize(
    ("columns", "cells"), [("lat,lon", "47.1° N,9°30'E"), ("wkt", "POINT (9.5 47.1)")]
)
def test_ids_and_coordinates_as_people_write_them(kb, tmp_path, columns, cells):
    (row,) = added(kb, tmp_path, f"id,name,alias,{columns}\n1.0,Hall,Nat,{cells}\n").rows.values()
    assert (row.id, row.aliases, row.lat, row.lon) == ("1", ["Nat"], 47.1, 9.5)


@pytest.mark.parametrize(
    ("content", "options"),
    [
        (workbook(Notes=[["Ask the clerk"]], Staff=[["id", "name"], [7, "Зоя Орлова"]]), []),
        ("id,name\n7,Зоя Орлова\n".encode("cp1251"), ["--encoding", "cp1251"]),
    ],
    ids=["workbook", "cp1251"],
)
def test_a_workbook_or_a_named_encoding(kb, tmp_path, content, options):
    (tmp_path / "staff").write_bytes(content)
    assert (
        jorl("kb", "add", kb, tmp_path / "staff", "-o", tmp_path / "kb", *options).returncode == 0
    )
    (row,) = KnowledgeBase(Arrays.unpack(tmp_path / "kb", "kb")).added
    assert (row.id, row.name) == ("7", "Зоя Орлова")


def test_what_is_left_out_or_overruled_is_said(kb, tmp_path):
    notes = added(kb, tmp_path, 'name,aliases,phone\nQueen,"Q1, Q2",5\nBo,Q1,\n').notes
    for words in ("not used: phone", "commas", "share: Q1", "now mean yours .*: Queen"):
        assert any(map(re.compile(words).search, notes)), words


def test_the_command_adds_to_a_released_base_twice_and_every_format_shows_it(tmp_path):
    base, table = tmp_path / "kb", tmp_path / "more.csv"
    base.write_bytes(gzip.decompress((FIXTURES / "format-1/example.kb.gz").read_bytes()))
    done = jorl("kb", "add", base, OFFICIALS, "-o", base)
    assert "Entities added: 3; aliases: 5; handles: 3" in done.stderr
    table.write_text("id;name;type;lat;lon\n=s1;<b>Elm Shelter;place;45,5;-93,25\n")
    assert jorl("kb", "add", base, table, "-o", base).returncode == 0

    def output(format_):
        text = "Mayor Whitlock and Obama at <b>Elm Shelter"
        return jorl("entities", "--kb", base, "--format", format_, "--text", text).stdout

    assert [x["link"] for x in json_lines(output("jsonl"))[0]["mentions"]][::2] == [
        {"id": MAYOR, "name": MAYOR, "url": None},
        {"id": "=s1", "name": "<b>Elm Shelter", "url": None, "lat": 45.5, "lon": -93.25},
    ]
    row = list(csv.DictReader(io.StringIO(output("csv"))))[2]
    assert (row["title"], row["lon"], row["entity_id"]) == ("<b>Elm Shelter", "-93.25", "'=s1")
    assert '<a title="&lt;b&gt;Elm Shelter (LOCATION, 0.95) at 45.5000, -93.2500">' in output(
        "html"
    )


def test_a_stored_address_that_is_no_web_page_is_refused(own_kb):
    parts = read_bundle(own_kb, "", "")
    parts["knowledge"]["added"][0]["url"] = "javascript:alert(1)"
    with pytest.raises(BundleError, match="no usable knowledge base"):
        KnowledgeBase.unpack(pack_bundle(parts), "kb")
