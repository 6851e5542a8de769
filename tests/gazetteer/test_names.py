import pytest

from jorl._gazetteer.compiler import compile_gazetteer
from jorl._gazetteer.merging import merge_gazetteers
from jorl._gazetteer.profile import Profile
from jorl._kernel.core import Form


def forms(name, written, **fields):
    gazetteer = compile_gazetteer([Profile("1", name, 0, 0, popularity=1, **fields)])
    return [Form(form) for _, form in gazetteer.places.rows_named(written)]


@pytest.mark.parametrize(
    ("name", "written", "form"),
    [
        ("VivoCity", "vivo city", Form.NAME),
        ("Saint Mary's Café", "st marys cafe", Form.NAME),
        ("Fish & Co", "fish and co", Form.NAME),
        ("The Anchor (Riverside)", "anchor", Form.ALIAS),
        ("Lot One Shoppers' Mall", "lot 1", Form.PARTIAL),
        ("Museum of Modern Glass Art", "mmga", Form.INITIALS),
    ],
)
def test_ways_to_write_a_name(name, written, form):
    assert forms(name, written) == [form]


@pytest.mark.parametrize("part", ["museum", "museum of", "of modern glass"])
def test_generic_or_dangling_parts_are_no_names(part):
    assert forms("Museum of Modern Glass", part) == []


def test_namesakes_come_most_popular_first():
    profiles = [Profile(str(at), "Mill", 0, 0, popularity=x) for at, x in enumerate((5, 90, 0))]
    assert [row for row, _ in compile_gazetteer(profiles).places.rows_named("mill")] == [1, 0, 2]


def test_merging_keeps_each_rows_fields_and_parent():
    state = Profile("s", "Upland", 1, 2, kind="state")
    town = Profile("t", "Mill", 3, 4, kind="city", parent=state, country="NZ")
    shop = Profile("p", "Mill", 5, 6, address="1 High Street", categories=("bakery",))
    parts = [compile_gazetteer([shop]), compile_gazetteer([state, town])]
    merged = merge_gazetteers(parts)
    assert [merged.link(row) for row in range(3)] == [
        *(parts[0].link(0), parts[1].link(0), parts[1].link(1))
    ]
    assert (merged.ancestors(0), merged.ancestors(2)) == ([], [1])
    assert {row for row, _ in merged.places.rows_named("mill")} == {0, 2}
