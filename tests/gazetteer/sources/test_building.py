import pytest

from jorl import GazetteerError
from jorl._gazetteer.boxes import parse_box
from jorl._gazetteer.sources.filters import Filters
from tests.gazetteer.sources.support import built, ids_named, write
from tests.support import TOWN, read

PLACES = """id,name,category,country,lat,lon,visits,visitors
cafe,Café Łuna,Coffee Shop,NZ,-41,174,90,30
home,Sam's,Home (private),NZ,-41,174,20,1
tea,茶 House,tea_room,TW,25,121,50,9
reef,Far Reef,island,,-17,-179,0,
"""


@pytest.mark.parametrize(
    ("filters", "kept"),
    [
        (Filters(box=parse_box("100,0,130,30")), "tea"),
        (Filters(box=parse_box("170,-50,-170,0")), "cafe home reef"),
        (Filters(countries=("nz",)), "cafe home"),
        (Filters(categories=("coffee_shop", "Island")), "cafe reef"),
        (Filters(excluded_categories=("Tea Room",)), "cafe home reef"),
        (Filters(min_popularity=50), "cafe tea"),
        (Filters(min_visitors=10), "cafe"),
        (Filters(no_homes=True), "cafe tea reef"),
        (Filters(latin_only=True), "cafe home reef"),
    ],
)
def test_filters_and_that_each_row_is_accounted_for(tmp_path, filters, kept):
    rows, _, report = built(write(tmp_path, "places.csv", PLACES), filters=filters)
    assert list(rows) == kept.split()
    assert report.kept + report.dropped.total() == 4


@pytest.mark.parametrize("text", ["1,2,3", "9,47.3,9.7,47", "a,b,c,d", "0,0,200,1"])
def test_a_bad_box(text):
    with pytest.raises(GazetteerError, match="WEST,SOUTH"):
        parse_box(text)


def test_several_sources_share_one_set_of_ids(tmp_path):
    one, two = (write(tmp_path, x, f"name,lat,lon\n{x},1,1\n") for x in ("one", "two"))
    rows, _, report = built(one, two, TOWN, TOWN)
    assert {"row:1.1", "row:2.1", "vivo"} < rows.keys()
    assert report.dropped == {"a repeat of an earlier row": 12}
    with pytest.raises(
        GazetteerError, match=r"town\.csv line 4 and .*other line 2 share the id 'vivo'"
    ):
        built(TOWN, write(tmp_path, "other", "id,name,lat,lon\nvivo,Other,1,1\n"))


@pytest.mark.parametrize(
    "content",
    [
        "the colonel,KFC\nbig mall,vivo\nghost,nobody\n",
        "\ufeffID;Alias\r\nkfc;the colonel\r\nvivo;big mall\r\n;\r\nnobody;ghost\r\n",
    ],
)
def test_aliases_name_a_row_by_id_or_rows_by_name(tmp_path, content):
    _, gazetteer, report = built(TOWN, aliases=write(tmp_path, "aliases.csv", content))
    assert ids_named(gazetteer, "The Colonel") == ["kfc-central", "kfc-lot"]
    assert ids_named(gazetteer, "big mall") == ["vivo"]
    assert ["ghost" in line.problem for line in report.bad_lines] == [True]


def test_the_blocklist_drops_rows_and_ways_to_write_others(tmp_path):
    rows, gazetteer, report = built(
        TOWN, blocklist=write(tmp_path, "b", "kfc-lot\ncable car\nLot 1\n")
    )
    assert report.dropped == {"on the blocklist": 2} and not {"kfc-lot", "cable"} & rows.keys()
    assert (ids_named(gazetteer, "lot 1"), ids_named(gazetteer, "lot one")) == ([], ["lot"])


def check_ins(*posts):
    return read(list(posts))


@pytest.mark.parametrize(
    ("post", "name", "ids"),
    [
        (
            {"text": "I'm at GV Vivo (Town) http://t.co/1", "venue_id": "gv-vivo"},
            "gv vivo",
            ["gv-vivo"],
        ),
        (
            {"text": "yum (@ Chicken Place w/ 2 others) https://4sq.example/v/kfc/kfc-lot?ref=tw"},
            "chicken place",
            ["kfc-lot"],
        ),
        (
            {
                "text": "I'm at Cable Car Pub &amp; Grill in Town, State http://t.co/1",
                "near": [10.0301, 20.02],
            },
            "cable car pub & grill",
            ["cable"],
        ),
        (
            {"text": "I'm at Cable Car Pub &amp; Grill (Town)", "near": [10.09, 20.02]},
            "cable car pub & grill",
            [],
        ),
        ({"text": "I'm at My Desk (Town)", "near": [10.03, 20.02]}, "my desk", []),
    ],
)
def test_check_ins_teach_informal_names(post, name, ids):
    assert ids_named(built(TOWN, check_ins=check_ins(post))[1], name) == ids


def test_a_place_tag_is_not_where_a_check_in_was(tmp_path):
    source = write(tmp_path, "p.csv", "id,name,lat,lon\nc,Mill,11,20\n")
    tagged = {
        "text": "I'm at Mill (Town)",
        "id_str": "1",
        "geo": {"geo": {"bbox": [20, 11, 21, 12]}},
    }
    plain = built(source, check_ins=check_ins({"text": tagged["text"]}))[2].check_ins
    assert built(source, check_ins=check_ins(tagged))[2].check_ins == plain


def test_check_ins_count_visits_and_visitors_of_the_nearest_branch(tmp_path):
    source = write(
        tmp_path, "p.csv", "id,name,lat,lon\na,Spar,10,20\nb,Spar,10.1,20\nc,Mill,11,20\n"
    )
    at_b = {"text": "I'm at Spar (Town)", "coordinates": {"coordinates": [20, 10.1]}}
    posts = check_ins(
        *(at_b | {"user": {"id": user}} for user in (1, 1, 2)),
        *[{"text": "I'm at Mill (Town)", "author": "ann"}] * 2,
        {"text": "I'm at Spar (Town)"},
        {"text": "nice day"},
    )
    _, gazetteer, report = built(source, check_ins=posts)
    assert ids_named(gazetteer, "spar") == ["b", "a"]
    assert report.check_ins == {
        "matched by name and position": 3,
        "matched by a name that one row has": 2,
        "with several rows and no position": 1,
        "no check-in": 1,
    }
    assert list(built(source, check_ins=posts, filters=Filters(min_visitors=2))[0]) == ["b"]
