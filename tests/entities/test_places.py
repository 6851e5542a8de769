"""Types, coordinates, and what the place model adds to the choice of an article."""

import csv
import gzip
import io
import json

import pytest
from pytest import approx

from jorl import EntityLinker, Post
from jorl._entities.annotator import Analysis, _other_places
from jorl._entities.entity_types import article_type
from jorl._entities.wikipedia.geotags import geotag
from tests.entities.wikipedia.test_building import built, page, senses, tables
from tests.support import FIXTURES, found, jorl

PAGES = [
    "New York City\tNew York City is the largest city in the United States.",
    "National Youth Cup\tThe National Youth Cup is a rugby competition.",
    "Paris\tParis is the capital of France.",
    "Springfield, Illinois\tSpringfield is a city in Illinois.",
    "Springfield, Massachusetts\tSpringfield is a city in Massachusetts.",
    "Georgia (country)\t",
    "Georgia (U.S. state)\t",
    "Industry, California\t",
    "Charlotte\tCharlotte is a city in North Carolina.",
    "Elba\tElba is an island of Italy.",
    "Harbor Relief\tHarbor Relief is a charity based in a town.",
    "Otter\tThe otter is a mammal. An otter swims, and each otter dives.",
    "Heron\tThe heron is a bird. A heron wades, and each heron flies.",
    "Erie Otters\tThe Erie Otters are a junior ice hockey team.",
    "Flood Control Office\tThe Flood Control Office (FCO) is an agency.",
    "Acme Corporation\t",
    "Ann Lee\tAnn Lee (born 1950) led a choir.",
]


@pytest.fixture(scope="module")
def arrays(tmp_path_factory):
    anchors = ["NYC\tNational Youth Cup\t1", "Springfield\tSpringfield, Massachusetts\t5"]
    for title in (line.partition("\t")[0] for line in PAGES):
        anchors.append(f"{title}\t{title}\t30")
    redirects = ["otters\tOtter", "herons\tHeron"]
    folder = tmp_path_factory.mktemp("tables")
    return built(tables(folder, pages=PAGES, anchors=anchors, redirects=redirects))[0]


@pytest.fixture(scope="module")
def entities(arrays, tmp_path_factory):
    path = tmp_path_factory.mktemp("kb") / "kb"
    path.write_bytes(arrays.pack())
    return EntityLinker.load(path)


@pytest.mark.parametrize(
    ("title", "abstract", "type_"),
    [
        ("Ann Lee", "Ann Lee (born 1950) led a choir.", "PERSON"),
        ("Bo", "Bo is a football club manager from Leeds.", "PERSON"),
        ("Hull", "Hull (pronounced so) is a port town serving the navy.", "LOCATION"),
        ("Rovers", "Rovers are a car racing team based in a city.", "ORGANIZATION"),
        ("WXYZ", "WXYZ is a radio station in Ohio.", "ORGANIZATION"),
        ("Boston (album)", "", "MISC"),
        ("1994 Chicago Cubs season", "", "MISC"),
        ("University of Oslo", "", "ORGANIZATION"),
        ("Republic of Ireland national football team", "", "ORGANIZATION"),
        ("Mount Elgon", "", "LOCATION"),
        ("Ken Fletcher", "", "PERSON"),
        ("Burger King", "", None),
        ("Zumba", "", None),
    ],
)
def test_an_articles_type(title, abstract, type_):
    assert article_type(title, abstract) == type_


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("I just landed in NYC", "New York City"),  # only the place model knows the name
        ("flooding in Springfield, Illinois", "Springfield, Illinois"),
        ("flooding in Springfield, Massachusetts", "Springfield, Massachusetts"),
        ("flooding in Paris, France", "Paris"),
        ("flooding in Paris, Texas", None),  # the base has only its namesake
        ("the Otters beat them 5-2 last night", "Erie Otters"),
        ("the Herons beat them 5-2 last night", None),
    ],
)
def test_the_article_agrees_with_the_place_and_the_type(entities, text, title):
    assert found(entities.link(text))[0][1] == title


def test_a_person_is_not_linked_to_the_town_of_her_name(entities):
    assert found(entities.link("a flight to Charlotte")) == [("Charlotte", "Charlotte")]
    assert found(entities.link("Charlotte said she loves it")) == [("Charlotte", None)]


def test_a_posts_own_point_chooses_among_namesakes(entities):
    for near, state in (((39.8, -89.6), "Illinois"), ((42.1, -72.6), "Massachusetts")):
        result = entities.link(Post("flooding in Springfield today", near=near))
        assert found(result) == [("Springfield", f"Springfield, {state}")]


def test_a_mention_has_its_articles_type_and_only_a_place_has_a_point(entities):
    mentions = entities.link("We drove to Harbor Relief in Paris, France").mentions
    assert [(x.type, x.link.lat) for x in mentions[:2]] == [
        ("ORGANIZATION", None),
        ("LOCATION", approx(48.85, abs=0.1)),
    ]


@pytest.mark.parametrize(
    ("title", "longitude"),
    [("Georgia (country)", 43), ("Georgia (U.S. state)", -83), ("Springfield, Illinois", -90)],
)
def test_a_title_tells_the_row(entities, title, longitude):
    annotator = entities._annotator
    entity = annotator.base.named(title).senses[0].entity
    assert annotator.article(entity).lon == approx(longitude, abs=1.5)


@pytest.mark.parametrize("title", ["Industry, California", "Elba"])
def test_a_namesake_elsewhere_lends_no_point(entities, title):
    annotator = entities._annotator
    row = annotator.locations.row(annotator.base.named(title).senses[0].entity)
    assert row is None or row.admin1 in ("California", "Tuscany")


@pytest.mark.parametrize(
    ("name", "title"),
    [("FCO", "Flood Control Office"), ("Acme", "Acme Corporation"), ("Lee", "Ann Lee")],
)
def test_short_names(arrays, name, title):
    assert senses(arrays, name) == [title]


@pytest.mark.parametrize("line_break", ["\n", "\r\n", " \n\n ", "\u2028"])
def test_a_name_never_runs_over_a_line_break(entities, line_break):
    names = ["John Smith", "Mary Jones", "Peter Brown"]
    assert [x.text for x in entities.link(line_break.join(names)).mentions] == names
    for name in ("Erie Otters", "New York City"):
        mentions = entities.link(f"I love {name.replace(' ', line_break)}").mentions
        assert not any(line_break in x.text for x in mentions)


def test_a_surname_means_the_person_whom_the_post_names_in_full(entities):
    result = entities.link("I met Tom Lee today, and Mr Lee was kind")
    assert {id_ for _, id_ in found(result)} == {None}


@pytest.mark.parametrize(
    ("wikitext", "point"),
    [
        ("{{Coord|32.7|-86.7|type:city|display=title}}", (32.7, -86.7)),
        ("{{coord|1|2}} {{coord|12|30|S|18|30|36|E|display=inline,title}}", (-12.5, 18.51)),
        ("{{Coord|64|N|150|W|display=title|notes={{cite}}}}", (64, -150)),
        ("{{coord|1|N|2|E|globe:moon|display=title}}", None),
        ("{{coord|100|2|display=title}} {{coord|display=title}}", None),
    ],
)
def test_geotags(wikitext, point):
    assert geotag(wikitext) == (point and approx(point))


def test_a_dump_gives_points_to_places_that_the_gazetteer_lacks(tmp_path):
    tag = " {{coord|10.5|20.25|display=title}}"
    pages = page("Zorbwick", f"Zorbwick is a town.{tag}") + page("Zorb", f"Zorb is a battle.{tag}")
    (tmp_path / "dump").write_text(f"<mediawiki>{pages}</mediawiki>")
    (tmp_path / "kb").write_bytes(built(tmp_path / "dump")[0].pack())
    articles = map(EntityLinker.load(tmp_path / "kb")._annotator.article, range(2))
    assert [(x.id, x.lat, x.lon) for x in articles] == [
        ("Zorb", None, None),
        ("Zorbwick", 10.5, 20.25),
    ]


def test_a_released_base_gets_types_and_points_too(tmp_path):
    (tmp_path / "kb").write_bytes(
        gzip.decompress((FIXTURES / "format-1/example.kb.gz").read_bytes())
    )
    result = EntityLinker.load(tmp_path / "kb").link("Obama flew from London to Paris, Texas")
    assert [(x.type, x.link.lon and round(x.link.lon)) for x in result.mentions[:3]] == [
        *(("PERSON", None), ("LOCATION", 0), ("LOCATION", -96)),
    ]


def test_tables_maps_and_text_show_the_point(kb):
    def output(format_):
        return jorl("entities", "--kb", kb, "--format", format_, stdin="Obama is in Paris").stdout

    header, person, place = csv.reader(io.StringIO(output("csv")))
    assert header[-7:] == ["type", "title", "url", "alternatives", "lat", "lon", "entity_id"]
    assert (person[-3:], place[-3][:4]) == (["", "", "Barack Obama"], "48.8")
    person, place = json.loads(output("geojson"))["features"]
    assert (person["geometry"], person["properties"]["title"]) == (None, "Barack Obama")
    assert place["geometry"]["coordinates"] == approx([2.35, 48.85], abs=0.05)
    assert "Paris  48.8" in output("text")


def test_a_name_looks_only_at_the_places_within_sixty_words(linker):
    class Watched(dict):
        def __getitem__(self, span):
            looked_at.append(span)
            return super().__getitem__(span)

    looked_at = []
    oslo, lima, houston = linker.link("Floods in Oslo, in Lima and in Houston.").mentions
    far = {(at, at + 1): houston for at in (*range(100), *range(900, 1000))}
    # The name's words are 500 and 501. Each pair is just out of reach and just within it.
    for before, after, expected in (
        ((438, 440), (562, 564), []),
        ((439, 441), (561, 563), [oslo.link, lima.link]),
    ):
        places = Watched({**far, before: oslo, after: lima})
        assert _other_places(Analysis([], {}, places, [], sorted(places)), (500, 502)) == expected
    assert looked_at and far.keys().isdisjoint(looked_at)
