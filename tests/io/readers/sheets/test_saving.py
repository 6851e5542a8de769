"""A sheet gives the same labels however it was written, rearranged and saved."""

import re
from random import Random

import pytest

from jorl._core.errors import JorlError
from jorl._core.frames.added import added_columns
from jorl._io.readers.sheets.labels import SheetUse
from jorl._places.linker import Linker
from tests.io.readers.sheets.support import (
    LEEDS,
    PARIS_TEXAS,
    POSTS,
    as_written,
    labels_of,
    model,
    output,
    row_of,
    saved,
)
from tests.support import town_model, workbook


def each(change, *columns):
    return lambda rows: saved([x | {name: change(x[name]) for name in columns} for x in rows])


def only(*columns):
    return lambda rows: saved([{name: x[name] for name in columns} for x in rows])


def with_decimal_commas(rows):
    numbers = ("confidence", "lat", "lon", "radius_km")
    rows = [x | {name: x[name].replace(".", ",") for name in numbers} for x in rows]
    return saved(rows, "utf-8-sig", delimiter=";")


def as_workbook(rows):
    cells = [[float(x) if re.fullmatch(r"-?[\d.]+", x) else x for x in r.values()] for r in rows]
    return workbook(Notes=[["Checked on Monday"]], Places=[list(rows[0]), *cells])


SAVINGS = {
    "as written": saved,
    "decimal commas": with_decimal_commas,
    "Windows-1252": lambda rows: saved(rows, "cp1252"),
    "UTF-16": lambda rows: saved(rows, "utf-16", delimiter="\t"),
    "opened as Windows-1252": lambda rows: saved(rows).decode("latin-1").encode(),
    "workbook": as_workbook,
    "title": lambda rows: b"Checked places\r\n\r\n" + saved(rows),
    "sorted": lambda rows: saved(Random(0).sample(rows, len(rows))),
    "rounded ids": each(lambda _: "1.23457E+18", "id"),
    "floats": each("{}.0".format, "start", "end"),
    "rounded numbers": each(lambda x: f"{float(x):.2f}", "lat", "lon", "confidence"),
    "no guard": each(lambda x: re.sub("^'(?=@anna|=)", "", x), "text"),
    "line feeds": each(lambda x: x.replace("\r\n", "\n"), "text"),
    "two marks for an emoji": each(lambda x: x.replace("🌧", "??"), "text"),
    "few columns": only("text", "mention", "place_id"),
    "no mention": only("id", "text", "start", "end", "place_id"),
    "columns reversed": lambda rows: only(*reversed(rows[0]))(rows),
}


@pytest.mark.parametrize("save", SAVINGS.values(), ids=SAVINGS)
def test_a_fix_and_the_other_rows_survive(save):
    rows = output(alternatives=2)
    row_of(rows, "Paris")["place_id"] = PARIS_TEXAS
    found = labels_of(save(rows))
    assert (sorted(found.labels), found.problems) == (sorted(as_written(rows)), [])
    assert "edited posts: 1 of 8" in found.remarks


def test_carriage_returns_that_pandas_leaves_unquoted_stay_in_their_post():
    rows = output([{"text": "Flooding in Leeds\r\rand in Paris"}, {"text": "Snow in Oslo"}])
    rows[-1]["place_id"] = LEEDS
    lines = [rows[0].keys(), *(row.values() for row in rows)]
    found = labels_of("".join(",".join(cells) + "\n" for cells in lines).encode())
    assert (found.labels, found.problems) == (as_written(rows), [])
    assert found.posts[0].text == rows[0]["text"] and "row 4: 'Oslo' is Leeds" in found.remarks


def test_without_ids_the_names_and_points_give_the_links():
    rows = output()
    assert labels_of(
        only("text", "mention", "place_name", "lat", "lon")(rows)
    ).labels == as_written(rows)


@pytest.mark.parametrize("id_", [None, "1.23E+18", ""])
def test_posts_with_one_text_stay_apart(id_):
    rows = output([{"id": n, "text": POSTS[0]["text"]} for n in "abc"])
    rows = [x | {"id": x["id"] if id_ is None else id_} for x in rows]
    rows[2]["place_id"] = PARIS_TEXAS
    found = labels_of(rows)
    assert (found.labels, len(found.posts), found.problems) == (as_written(rows), 3, [])


@pytest.mark.parametrize("deleted", [(), ("jorl_lat", "jorl_lon", "jorl_country")])
def test_own_columns_may_have_our_names_and_the_text_any(deleted):
    own = {"mention": "x", "start": 1, "place_id": "7", "lat": 48.0, "lon": 2.0, "country": "Peru"}
    posts = [own | {"text": "no", "Was geschah": x["text"]} for x in POSTS]
    rows = output(posts, {"text": "Was geschah"})
    found = labels_of([{name: x[name] for name in x if name not in deleted} for x in rows])
    assert found.labels == [(x["jorl_mention"], x["jorl_place_id"]) for x in rows]
    assert found.posts[0].near == (48, 2) and not found.problems


def test_a_frame_has_no_guards():
    pandas = pytest.importorskip("pandas")
    frame = Linker(model()).link_frame(pandas.DataFrame(POSTS))
    assert labels_of(frame.to_csv().encode()).labels == as_written(output())


def test_a_post_that_ran_as_a_formula_is_reported():
    rows = output()
    row_of(rows, "São Paulo")["text"] = "#NAME?"
    (problem,) = labels_of(rows).problems
    assert "ran the post as a formula" in problem


def test_a_name_that_lost_its_letters_is_reported():
    rows = output([*POSTS, {"id": "9", "text": "Сильный снег в Москве"}])
    (problem,) = labels_of(saved(rows, "cp1252")).problems
    assert "save as CSV UTF-8" in problem


@pytest.mark.parametrize(("layout", "cause"), [("locations", "--locate"), ("entities", "entities")])
def test_other_layouts_are_refused_with_the_reason(layout, cause):
    row = {"id": "1", "text": "in Leeds"} | {x.name: "1" for x in added_columns(layout)}
    with pytest.raises(JorlError, match=cause):
        labels_of([row])


def test_geocoded_cells_are_refused():
    posts = [{"text": x} for x in ("Paris, TX", "leeds uk", "Oslo", "Lima, Peru")]
    with pytest.raises(JorlError, match="jorl geocode"):
        labels_of(output(posts, link=Linker(model()).geocode))


@pytest.mark.parametrize(
    ("columns", "cause"),
    [(("id", "mention", "place_id"), "Keep the text's column"), (("id", "text"), "jorl link FILE")],
)
def test_a_table_that_lacks_what_labels_need_is_refused(columns, cause):
    with pytest.raises(JorlError, match=cause):
        labels_of(only(*columns)(output()))


def test_another_gazetteer_is_refused_in_one_sentence():
    with pytest.raises(JorlError, match="give the --gazetteer"):
        labels_of(output(), SheetUse(town_model()))


@pytest.mark.parametrize(
    ("cells", "meaning"),
    [
        ({"place_id": PARIS_TEXAS}, PARIS_TEXAS),
        ({"place_name": "Paris, Texas"}, PARIS_TEXAS),
        ({"place_id": ""}, "NIL"),
    ],
)
def test_the_released_output_has_fewer_columns_and_other_centres(cells, meaning):
    rows = [
        dict(list(x.items())[:-6]) | {"lat": str(float(x["lat"]) + 0.01), "confidence": "0.123"}
        for x in output()
    ]
    expected = [("Paris", meaning), *as_written(rows)[1:]]
    row_of(rows, "Paris").update(cells)
    row_of(rows, "Colorado")["place_id"] = "iso3166-2:US-CO"
    found = labels_of(rows)
    assert (found.labels, found.problems) == (expected, []) and "still mean" not in found.remarks


def test_a_text_that_changed_in_one_row_is_still_one_post():
    rows = output()
    row_of(rows, "Leeds")["text"] += " !"
    found = labels_of(rows)
    assert (found.labels, len(found.posts)) == (as_written(rows), len(POSTS))
