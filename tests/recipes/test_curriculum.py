"""The made-up training posts: their labels must be true, or the model learns wrong pins."""

from dataclasses import replace
from random import Random

import pytest

from jorl._core.labels import NIL
from jorl._gazetteer.compiler import compile_gazetteer
from jorl._gazetteer.profile import Profile
from jorl._places.training.hiding import true_rows, without_rows
from recipes.places.atlas import Atlas
from recipes.places.everyday import Everyday
from recipes.places.names import Pool
from recipes.places.people import People
from recipes.places.stories import story
from recipes.places.wording import bound_place, listed_places
from recipes.restyling import with_line_breaks
from tests.support import labeled

TOWNS = {
    ("Texas", 31, -99): {"Houston": 9e6, "Paris": 2e4, "Tyler": 1e5, "West": 3e3},
    ("Ohio", 40, -83): {"Dayton": 5e5, "Athens": 2e4, "Tyler": 1e3},
    ("Normandy", 49, 0): {"Paris": 5e7, "Rouen": 3e5},
}
ARTICLES = [
    *(Profile(x, x, -30, 20, "city") for x in ("Dayton", "Xolo", "Houston Heights")),
    Profile("museum", "Xolo Museum", -30, 20),
]


@pytest.fixture(scope="module")
def atlas():
    profiles = []
    for (name, lat, lon), towns in TOWNS.items():
        country = Profile(f"{name}ia", f"{name}ia", lat, lon, "country", name[:2], popularity=9e7)
        state = Profile(name, name, lat, lon, "state", name[:2], popularity=1e7, parent=country)
        stadium = Profile(f"{name}/stadium", f"{name} Stadium", lat, lon, parent=state)
        profiles += (country, state, stadium)
        profiles += (
            Profile(
                f"{name}/{x}",
                x,
                lat + at / 10,
                lon,
                "city",
                name[:2],
                popularity=people,
                parent=state,
            )
            for at, (x, people) in enumerate(towns.items())
        )
    profiles += (
        Profile(kind, f"Great {kind}", 0, 0, kind) for kind in ("region", "county", "water")
    )
    return Atlas(profiles, compile_gazetteer(profiles), ARTICLES, {"west"})


def named(text, label):
    return text[label.start : label.end]


def test_a_bound_place_is_nil_only_where_its_area_lacks_the_name(atlas):
    rng, seen = Random(0), set()
    for run in filter(None, (bound_place(atlas, rng) for _ in range(400))):
        place, area = run.labels[:2]
        holder = atlas.first(named(run.text, area))
        if holder and holder.kind != "city":
            is_there = any(map(holder.holds, atlas.rows_named(named(run.text, place))))
            if place.link == NIL:
                assert not is_there, run.text
            elif place.link.ids and atlas.rows_named(named(run.text, place)):
                assert is_there, run.text
            seen.add(place.link == NIL)
    assert seen == {True, False}


def test_each_label_of_a_list_or_a_story_lies_on_a_name_of_its_row(atlas):
    rng, checked = Random(0), 0
    posts = [labeled("fire in [X] and [Y]"), labeled("help is coming from [Z]")] * 2
    for _ in range(100):
        for made in filter(None, (listed_places(atlas, rng), story(atlas, posts, rng))):
            for label in (x for x in made.labels if x.link.ids):
                rows = atlas.rows_named(named(made.text, label))
                # A typo names no row.
                assert not rows or label.link.ids & {x.id for x in rows}, made.text
                checked += bool(rows)
    assert checked > 500


def test_line_breaks_leave_labels_whole():
    post = with_line_breaks(labeled("Fire in [Mount. Olive]. Stay safe #fire"), Random(1))
    assert post.text.count("\n") >= 2 and named(post.text, post.labels[0]) == "Mount. Olive"


def test_hiding_a_true_row_leaves_its_namesakes(atlas):
    (rows,) = true_rows(atlas.world, [labeled("in [Paris|Normandy/Paris]")])
    thinned = without_rows(atlas.world, rows)
    assert [thinned.link(row).id for row, _ in thinned.places.rows_named("Paris")] == [
        "Texas/Paris"
    ]


@pytest.fixture(scope="module")
def everyday(atlas, default_model):
    profiles = [
        *(replace(x, country="US") for x in atlas.profiles),
        Profile("leeds", "Leeds", 54, -2, "city", "GB"),
        Profile("murphy", "Murphy", 35, -84, "city", "US"),
    ]
    own = Atlas(profiles, compile_gazetteer(profiles), ARTICLES, {"west"})
    people = People(profiles, default_model.language)
    return Everyday(own, people, ["Xolo Diner"], Pool(["word"], [1]))


def test_only_the_places_of_an_everyday_post_are_labeled(everyday):
    rng = Random(0)
    for _ in range(50):
        post = everyday.filled("{club} beat {club}, says {surname} in {town} near [Rouen]", rng)
        town, literal = post.labels
        assert post.text[: town.start].endswith(" in ") and named(post.text, literal) == "Rouen"
        assert post.text[town.end :] == " near Rouen"


def test_every_slot_of_the_everyday_posts_is_filled(everyday):
    rng = Random(0)
    posts = [everyday.post(rng) for _ in range(5000)]
    assert not any(set("{}[]#") & set(post.text.replace("#NowPlaying", "")) for post in posts)
    assert 0.25 < sum(bool(post.labels) for post in posts) / len(posts) < 0.6


def test_people_are_named_after_towns_whose_names_are_mostly_peoples(atlas, default_model):
    towns = [*atlas.profiles, Profile("murphy", "Murphy", 35, -84, "city")]
    people, rng = People(towns, default_model.language), Random(0)
    surnames = {people.surname(rng) for _ in range(200)}
    assert "Murphy" in surnames and not surnames & {"Rouen", "Athens", "West"}
