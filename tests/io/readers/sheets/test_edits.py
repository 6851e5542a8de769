"""What each edit to a row means."""

from dataclasses import replace

import pytest

from jorl._io.readers.sheets.labels import SheetUse
from jorl._places.linker import Linker
from jorl._places.rules.rule import Rule
from jorl._places.training.evidence import weights_share
from tests.io.readers.sheets.support import (
    LEEDS,
    PARIS,
    PARIS_TEXAS,
    POSTS,
    as_written,
    labels_of,
    model,
    output,
    row_of,
)

NO_SPAN = {"mention": "", "start": "", "end": ""}
TEXAS_POINT = {"lat": "33.66", "lon": "-95.55"}


@pytest.fixture
def rows():
    return output()


@pytest.fixture(params=["by this model", "by another"])
def any_rows(request, rows):
    return rows if request.param == "by this model" else by_another(rows)


def by_another(rows):
    return [row | {"confidence": "0.123"} for row in rows]


def no_link(row):
    return dict.fromkeys(list(row)[list(row).index("place_id") :], "")


@pytest.mark.parametrize(
    ("cells", "meaning"),
    [
        ({"place_id": PARIS_TEXAS}, PARIS_TEXAS),
        ({"place_id": LEEDS}, LEEDS),
        ({"place_id": LEEDS, "place_name": "Leeds"}, LEEDS),
        ({"place_id": "4717560.0"}, PARIS_TEXAS),
        ({"place_id": " GeoNames:4717560 "}, PARIS_TEXAS),
        ({"place_id": "https://www.geonames.org/4717560/paris.html"}, PARIS_TEXAS),
        ({"place_id": "Paris, Texas"}, PARIS_TEXAS),
        ({"place_id": f"{PARIS}; {PARIS_TEXAS}"}, f"{PARIS} or {PARIS_TEXAS}"),
        ({"place_name": "Paris, Texas"}, PARIS_TEXAS),
        ({"place_name": "Paris, Texas", "place_id": ""}, PARIS_TEXAS),
        (TEXAS_POINT, PARIS_TEXAS),
        ({"lat": "33.66094", "lon": "-95.55551"}, PARIS_TEXAS),
        (TEXAS_POINT | {"place_id": ""}, PARIS_TEXAS),
        ({"place_name": "Leeds", "lat": "53.79648", "lon": "-1.54785"}, LEEDS),
        ({"country": "US", "admin1": "Texas"}, PARIS_TEXAS),
        ({"lat": "-40", "lon": "-120"}, "NIL"),
        ({"place_id": ""}, "NIL"),
        ({"place_id": "none"}, "NIL"),
        ({"place_id": "", "place_name": ""}, "NIL"),
        ({"place_id": "", "lat": "", "lon": ""}, "NIL"),
        ({"place_id": "", "place_name": "", "lat": "", "lon": ""}, "NIL"),
        ({"start": "", "end": ""}, PARIS),
        ({"mention": "paris "}, PARIS),
    ],
)
def test_the_cells_that_changed_give_the_link(any_rows, cells, meaning):
    expected = [("Paris", meaning), *as_written(any_rows)[1:]]
    row_of(any_rows, "Paris").update(cells)
    found = labels_of(any_rows)
    assert (found.labels, found.problems) == (expected, [])


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ({"place_id": "geonames:0"}, "no row 'geonames:0'"),
        ({"place_name": "Xqzzyville"}, "has no 'Xqzzyville'"),
        ({"place_name": "Springfield"}, "put the right id in place_id"),
        ({"lat": "4885341"}, "no point"),
        ({"lat": "", "lon": ""}, "clear that too"),
    ],
)
def test_an_unclear_link_is_reported_by_its_row_in_the_spreadsheet(rows, cells, cause):
    row = row_of(rows, "Oslo")  # below cells of several lines
    row.update(cells)
    found = labels_of(rows)
    (problem,) = found.problems
    assert problem.startswith(f"out.csv:{rows.index(row) + 2}: 'Oslo'") and cause in problem
    assert ("Oslo", "span") in found.labels


def test_a_moved_point_that_is_still_the_same_place_is_not_lost_silently(rows):
    row_of(rows, "Paris")["lat"] = "48.9"
    assert "out.csv:2: its cells still mean Paris" in labels_of(rows).remarks


@pytest.mark.parametrize("cells", [{"mention": ""}, NO_SPAN])
@pytest.mark.parametrize("name", ["Paris", "São Paulo"])
def test_a_cleared_mention_is_no_place(any_rows, cells, name):
    expected = [x for x in as_written(any_rows) if x[0] != name]
    row_of(any_rows, name).update(cells)
    found = labels_of(any_rows)
    assert sorted(found.labels) == sorted(expected) and len(found.posts) == len(POSTS)


def test_a_deleted_row_is_no_place(rows):
    rows.remove(row_of(rows, "Milan"))
    found = labels_of(rows)
    assert found.labels == as_written(rows) and "row 4: 'Milan' is no place" in found.remarks


def test_rows_that_were_filtered_out_are_unknown(rows):
    found = labels_of([row_of(rows, "Paris"), row_of(rows, "Tokyo")])
    assert {("Leeds", "unknown"), ("Lima", "unknown"), ("Paris", PARIS)} <= set(found.labels)
    assert "count as unknown" in found.remarks


def test_mentions_under_the_least_confidence_are_unknown():
    posts = [{"text": " ".join(x["text"] for x in POSTS)}]
    confidences = sorted(float(row["confidence"]) for row in output(posts))
    found = labels_of(output(posts, min_confidence=confidences[4]))
    assert "unknown" in dict(found.labels).values() and "less confident" in found.remarks


@pytest.mark.parametrize("offsets", [{}, {"start": "", "end": ""}, {"start": "1", "end": "3"}])
@pytest.mark.parametrize(
    ("cells", "meaning"), [({"place_id": LEEDS}, LEEDS), ({}, "span"), (None, "NIL")]
)
def test_a_copied_row_adds_a_missed_name(any_rows, offsets, cells, meaning):
    row, expected = row_of(any_rows, "Calgary"), [*as_written(any_rows), ("blue barn", meaning)]
    link = no_link(row) if cells is None else cells
    any_rows.append(row | {"mention": "Blue Barn"} | offsets | link)
    found = labels_of(any_rows)
    assert (sorted(found.labels), found.problems) == (sorted(expected), [])


def test_a_new_row_needs_only_its_posts_id_or_text(rows):
    blank, post = dict.fromkeys(rows[0], ""), row_of(rows, "Calgary")
    for known in ("id", "text"):
        new = blank | {known: post[known], "mention": "blue barn", "place_id": LEEDS}
        found = labels_of([new, *rows])
        assert ("blue barn", LEEDS) in found.labels and len(found.posts) == len(POSTS)


def test_an_unchanged_copy_of_a_row_marks_the_names_next_use(rows):
    first, second = (row for row in rows if row["mention"] == "Glasgow")
    expected = as_written(rows)
    second.update(first)
    assert labels_of(rows).labels == expected


def test_a_corrected_copy_of_a_row_takes_its_place(rows):
    found = labels_of([*rows, row_of(rows, "Paris") | {"place_id": PARIS_TEXAS}])
    assert found.labels == [("Paris", PARIS_TEXAS), *as_written(rows)[1:]]


def test_a_span_is_fixed_by_its_mention_or_by_its_offsets(rows):
    row = row_of(rows, "New York City")
    for cells in ({"mention": "New York"}, {"end": str(int(row["end"]) - 5)}):
        found = labels_of([x | cells if x is row else x for x in rows])
        assert ("New York", row["place_id"]) in found.labels and not found.problems


def test_a_mention_that_is_not_in_its_post_is_reported(rows):
    row_of(rows, "Paris")["mention"] = "Pariss"
    found = labels_of(rows)
    assert found.problems[0].startswith("out.csv:2: 'Pariss' is not in the post")
    assert found.labels[0] == ("Paris", "unknown")


def test_corrections_in_a_new_column_are_pointed_out(rows):
    assert "not read: 'right place'" in labels_of([x | {"right place": "?"} for x in rows]).remarks


def test_a_sheet_means_the_same_for_a_model_that_did_not_write_it(rows):
    rows.remove(row_of(rows, "Milan"))
    kept = [row_of(rows, "Paris") | {"place_id": PARIS_TEXAS}, row_of(rows, "Tokyo")]
    for sheet in (rows, kept):
        assert labels_of(sheet, SheetUse(model().untrained())).posts == labels_of(sheet).posts


@pytest.mark.parametrize("is_own", [True, False])
def test_of_a_long_sheet_training_gets_only_the_fixes(is_own):
    posts = [{"id": f"{n}-{x['id']}", "text": f"{x['text']} {n}"} for n in range(20) for x in POSTS]
    rows = output(posts) if is_own else by_another(output(posts))
    row_of(rows, "Paris")["place_id"] = PARIS_TEXAS
    found = labels_of(rows, SheetUse(model(), edits_only=True))
    assert len(found.posts) == 1 and "edited posts: 1 of 160" in found.remarks
    assert [x for x in found.labels if x[0] == "Paris"] == [("Paris", PARIS_TEXAS)]


def test_what_another_model_missed_is_not_taught_as_no_place():
    def link(post):
        result = Linker(model()).link(post)
        return replace(result, mentions=result.mentions[:1])

    found = labels_of(by_another(output(link=link)), SheetUse(model(), edits_only=True))
    assert ("Leeds", "unknown") in found.labels and "another model" in found.remarks


def for_training(rows, start=None):
    return labels_of(rows, SheetUse(start or model(), edits_only=True))


def test_in_a_short_sheet_an_untouched_use_of_a_corrected_name_stays():
    rows = output([{"text": x} for x in ("Snow in Paris", "Lunch in Paris", "Rain in Leeds")])
    rows[0]["place_id"] = PARIS_TEXAS
    assert for_training(rows).labels == [("Paris", PARIS), ("Paris", PARIS_TEXAS)]


def test_several_deleted_rows_of_a_short_sheet_are_no_place(rows):
    gone = ("Milan", "Dublin", "Oslo", "Lima")
    found = for_training([x for x in rows if x["mention"] not in gone])
    assert all(f"{name!r} is no place" in found.remarks for name in gone)


def test_keeping_only_the_fixed_rows_says_nothing_of_the_others(rows):
    found = for_training([row_of(rows, "Paris") | {"place_id": PARIS_TEXAS}])
    assert found.labels == [("Paris", PARIS_TEXAS), ("Leeds", "unknown")]


def test_each_edit_is_told_with_its_row_and_meaning(rows):
    rows[0]["place_id"], rows[1]["place_id"], rows[2]["mention"] = PARIS_TEXAS, "", ""
    lines = for_training(rows).remarks.splitlines()
    assert lines[1].startswith("  row 2: 'Paris' is Paris, Lamar County, Texas")
    assert lines[2].startswith("  row 3: 'Leeds' is a place with no row")
    assert lines[3] == "  row 4: 'Zürich' is no place"


def test_deleting_a_posts_only_row_is_said_to_teach_nothing(rows):
    rows.remove(row_of(rows, "Madrid"))
    remarks = for_training(rows).remarks
    assert "No edit was found" in remarks and "all deleted teaches nothing" in remarks


@pytest.mark.parametrize("name", ["Paris", "Madrid"])
def test_a_mention_cleared_in_one_of_two_runs_is_no_place(rows, name):
    twice = [*rows, *(x | {"mention": ""} if x["mention"] == name else x for x in rows)]
    found = for_training(twice)
    assert name not in dict(found.labels) and f"{name!r} is no place" in found.remarks


def test_the_rows_of_given_rules_are_no_edits():
    ruled = model().with_rules([Rule("Paris", PARIS_TEXAS), Rule("Milan", None)])
    rows = output(link=Linker(ruled).link)
    row_of(rows, "Oslo")["place_id"] = LEEDS
    assert "edited posts: 1 of 8" in for_training(rows, ruled).remarks
    assert "edited posts: 3 of 8" in for_training(rows).remarks


@pytest.mark.parametrize(("names", "moves"), [(1, False), (50, False), (80, True)])
def test_only_the_fixes_of_many_names_move_the_weights(names, moves):
    words = [f"zib{a}{b}" for a in "abcdefgh" for b in "klmnopqrst"]
    texts = [f"Rain in Leeds and Oslo, {words[n % names]} {n}" for n in range(80)]
    rows = output([{"text": x} for x in texts])
    added = [
        row | no_link(row) | {"mention": row["text"].split()[-2]}
        for row in rows
        if row["mention"] == "Leeds"
    ]
    assert (weights_share(model(), for_training(rows + added).posts) > 0) == moves
