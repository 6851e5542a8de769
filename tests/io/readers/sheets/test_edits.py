"""What each edit to a row means."""

from dataclasses import replace

import pytest

from jorl._io.readers.sheets.labels import SheetUse
from jorl._places.linker import Linker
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
    found = labels_of(any_rows, SheetUse(model(), untouched_posts=20))
    assert sorted(found.labels) == sorted(expected) and len(found.posts) == len(POSTS)


def test_a_deleted_row_is_no_place(rows):
    rows.remove(row_of(rows, "Milan"))
    found = labels_of(rows)
    assert found.labels == as_written(rows) and "no place: 'Milan' (row 4)" in found.remarks


def test_rows_that_were_filtered_out_are_unknown(rows):
    found = labels_of([row_of(rows, "Paris"), row_of(rows, "Tokyo")])
    assert {("Leeds", "unknown"), ("Lima", "unknown"), ("Paris", PARIS)} <= set(found.labels)
    assert "count as unknown" in found.remarks


def test_mentions_under_the_least_confidence_are_unknown(rows):
    least = sorted(float(row["confidence"]) for row in rows)[len(rows) * 2 // 3]
    found = labels_of(output(min_confidence=least))
    assert "unknown" in dict(found.labels).values() and "count as unknown" in found.remarks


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
def test_training_gets_the_fixes_and_few_untouched_posts_that_do_not_contradict_them(is_own):
    posts = [{"id": f"{n}-{x['id']}", "text": f"{x['text']} {n}"} for n in range(20) for x in POSTS]
    rows = output(posts) if is_own else by_another(output(posts))
    row_of(rows, "Paris")["place_id"] = PARIS_TEXAS
    found = labels_of(rows, SheetUse(model(), untouched_posts=10))
    assert len(found.posts) == 11 and "edited posts: 1 of 160" in found.remarks
    assert [x for x in found.labels if x[0] == "Paris"] == [("Paris", PARIS_TEXAS)]


def test_what_another_model_missed_is_not_taught_as_no_place():
    def link(post):
        result = Linker(model()).link(post)
        return replace(result, mentions=result.mentions[:1])

    found = labels_of(by_another(output(link=link)), SheetUse(model(), untouched_posts=10))
    assert ("Leeds", "unknown") in found.labels and "another model" in found.remarks


@pytest.mark.parametrize(("edited", "taken"), [(0, 20), (40, 50), (50, 50), (55, 70)])
def test_untouched_posts_do_not_make_a_few_fixes_look_like_many_labels(edited, taken):
    texts = [f"Flooding in {'Paris' if n < edited else 'Leeds'} at {n}" for n in range(100)]
    rows = output([{"text": x} for x in texts])
    for row in rows[:edited]:
        row["place_id"] = PARIS_TEXAS
    assert len(labels_of(rows, SheetUse(model(), untouched_posts=20)).posts) == taken
