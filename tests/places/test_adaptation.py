import gzip
from random import Random

import numpy as np
import pytest

from jorl import BundleError, JorlError, Linker, Post, PostError
from jorl._core.bundle import pack_bundle, read_bundle
from jorl._core.labels import Label, LabeledPost, LinkLabel
from jorl._io.writers.explanation import explanation
from jorl._places.adaptation import sampling
from jorl._places.adaptation.inference import adapted
from jorl._places.adaptation.sampling import sample
from jorl._places.adaptation.survey import USE, Survey, survey
from jorl._places.model import Model
from jorl._places.training.fitting import for_training
from tests.support import FIXTURES, ROOT, found, json_lines, stored_model, town_model

PAPER = (ROOT / "examples/local-paper.txt").read_text().splitlines()
ONTARIO = [
    "A water main broke in London this morning",
    "Flooding closes roads in Sarnia and Strathroy",
    "Police in London are looking for a stolen truck",
    "The arena in Tillsonburg reopens on Friday",
    "Snow squalls are expected from Goderich to Stratford",
    "A plant in Ingersoll will hire 200 people",
    "Traffic is slow between Woodstock and Kitchener",
]
AT_VIVO = "still near vivo"
VARIED = [x["text"] for x in json_lines((FIXTURES / "varied-posts.jsonl").read_text("utf-8"))]


@pytest.fixture(scope="module")
def local(linker):
    return linker.adapted(PAPER)


def states(linker, text, **options):
    links = [mention.link for mention in linker.link(text, **options).mentions]
    return [
        link and (link.admin1 if link.country in ("US", "CA") else link.country) for link in links
    ]


@pytest.mark.parametrize("name", ["Paris", "Detroit", "Reno", "Clarksville"])
def test_a_papers_towns_are_those_of_its_region(linker, local, name):
    text = f"A house fire in {name} last night"
    assert states(linker, text) != ["Texas"]
    assert states(local, text) == ["Texas"]


def test_a_name_that_the_collection_never_used_leans_to_its_region(linker, local):
    text = "A house fire in Mount Pleasant last night"
    assert states(linker, text) != ["Texas"]
    assert states(local, text) == ["Texas"]


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("She flew to Paris, France", {}, ["FR", "FR"]),
        ("She flew from Bonham to Paris, France", {}, ["Texas", "FR", "FR"]),
        ("Strikes in Paris, France. The trains in Paris are empty", {}, ["FR"] * 3),
        ("Strikes spread from Paris to Lyon and Marseille", {}, ["FR"] * 3),
        ("Protests in Paris as France votes", {}, ["FR", "FR"]),
        ("She moved to Paris, Tennessee", {}, ["Tennessee"] * 2),
        ("A house fire in Paris", {"near": (48.8, 2.3)}, ["FR"]),
        ("A house fire in Paris", {"within": "FR"}, ["FR"]),
        ("Talks in London and Moscow", {}, ["GB", "RU"]),
    ],
)
def test_what_a_post_says_outranks_the_collection(local, text, options, expected):
    assert states(local, text, **options) == expected


def test_two_collections_in_one_keep_their_own_senses(linker):
    both = linker.adapted(PAPER + ONTARIO)
    assert states(both, "A house fire in Paris last night") == ["Texas"]
    assert states(both, "A house fire in London last night") == ["Ontario"]
    assert both.learned().count("Region: within") == 2


@pytest.mark.parametrize(
    "french",
    [
        ["France closes its borders after the attacks in Paris", "Vigils in Paris and Lyon"],
        [
            f"{opening} Paris {ending}"
            for opening in ("Shots fired in", "Police close streets in", "My friends are in")
            for ending in ("tonight", "right now", "again", "this evening", "today")
        ],
    ],
    ids=["tied to France", "never tied to Texas"],
)
def test_one_events_towns_do_not_capture_anothers_name(linker, french):
    both = linker.adapted([*french, *(text for text in PAPER if "Paris" not in text)])
    assert states(both, "A house fire in Paris last night") == ["FR"]
    assert states(both, "A house fire in Reno last night") == ["Texas"]


def test_posts_from_all_over_the_world_keep_their_pins(linker):
    spread = linker.adapted(VARIED)
    for text in VARIED:
        before, after = (dict(found(x.link(text))) for x in (linker, spread))
        moved = {name for name in before if before[name] and after.get(name) != before[name]}
        assert all(after.get(name) is None for name in moved), text
    pins = [
        sum(x.link is not None for y in z.link_many(VARIED) for x in y.mentions)
        for z in (linker, spread)
    ]
    assert pins[1] >= 0.98 * pins[0]


@pytest.mark.parametrize(
    "posts",
    [
        [],
        ["", "?!"],
        ["Hail in Paris, Texas", "I love Paris", "Paris in the spring"],
        [f"RT @user{n}: Hail in Bonham, Honey Grove and Blossom t.co/{n}" for n in range(2000)]
        + VARIED,
    ],
    ids=["none", "no words", "a handful", "retweets"],
)
def test_too_little_evidence_moves_no_famous_place(linker, posts):
    assert states(linker.adapted(posts), "I love Paris") == ["FR"]


def test_a_word_that_is_seldom_a_place_in_the_collection_is_dropped():
    town = Linker(town_model())
    chat = [
        f"{opening} vivo {ending}"
        for opening in ("my", "her new", "he will", "i cannot", "they really", "do you")
        for ending in ("it lol", "you so much", "him again", "is broken", "me please")
    ]
    adapted_town = town.adapted([*chat, AT_VIVO])
    assert found(town.link(AT_VIVO)) != []
    assert found(adapted_town.link(AT_VIVO)) == []
    assert 'Words dropped: "vivo"' in adapted_town.learned()
    assert found(adapted_town.link("Meet me at Vivo")) != []  # a capital is another word


def test_a_word_that_is_mostly_a_place_is_found_where_it_was_missed():
    town, text = Linker(town_model()), "vivo is so crowded"
    chat = [
        f"{opening} vivo {ending}"
        for opening in ("meet you at", "I am at", "dinner at", "we are going to")
        for ending in ("later", "now", "tonight")
    ]
    assert found(town.link(text)) == []
    assert [name for name, _ in found(town.adapted(chat).link(text))] == ["vivo"]


@pytest.mark.parametrize("follows_preposition", [False, True])
def test_only_a_word_that_stands_as_places_do_gets_a_bonus(default_model, follows_preposition):
    uses = np.zeros(10, USE)
    uses["key"], uses["row"], uses["margin"] = 7, -1, 60
    uses["follows_preposition"] = follows_preposition
    surveyed = Survey(10, uses, np.arange(10, dtype=np.uint64), {7: "nandy"})
    assert bool(adapted(default_model, surveyed).adaptation.words) == follows_preposition


@pytest.mark.parametrize("in_hashtag", [False, True])
def test_a_constant_word_is_dropped_for_good_unless_it_is_a_hashtag(default_model, in_hashtag):
    uses = np.zeros(40, USE)
    uses["key"], uses["row"], uses["margin"], uses["in_hashtag"] = 7, -2, -60, in_hashtag
    uses["row"][:8], uses["margin"][:8] = -1, 150
    surveyed = Survey(40, uses, np.arange(40, dtype=np.uint64), {7: "sch"})
    words = adapted(default_model, surveyed).adaptation.words
    assert [x.change for x in words] == ([] if in_hashtag else [-8])


def test_a_bonus_does_not_cut_a_name_out_of_a_longer_one(linker):
    text = "She studied at Ohio State University"
    ohio = linker.adapted(f"{x} in Ohio" for x in ("Snow", "Rain", "Hail", "Floods", "A tornado"))
    assert found(ohio.link(text)) == found(linker.link(text)) != []


def test_an_adapted_linker_is_saved_and_explained_like_any_other(local, tmp_path):
    local.save(str(tmp_path / "local.jorl"))
    loaded = Linker.load(tmp_path / "local.jorl")
    assert list(loaded.link_many(PAPER)) == list(local.link_many(PAPER))
    assert loaded.learned() == local.learned()
    assert '"Paris" is Paris, Texas, United States; it was Paris' in loaded.learned()
    assert "in the collection" in explanation(loaded._model, "A fire in Paris", None)


def test_senses_hold_with_another_gazetteer(local, tmp_path):
    local.save(tmp_path / "local.jorl")
    rows = (
        "id,name,lat,lon,kind,popularity\nfr,Paris,48.85,2.35,city,9\ntx,Paris,33.67,-95.55,city,1"
    )
    (tmp_path / "own.csv").write_text(rows)
    own = Linker.load(tmp_path / "local.jorl", gazetteers=tmp_path / "own.csv")
    assert found(own.link("A house fire in Paris")) == [("Paris", "tx")]


def test_a_stray_town_loses_its_pin_until_a_gazetteer_or_within_places_it(linker, tmp_path):
    text = "A barn burned down in Accumoli last night"
    local = linker.adapted([*PAPER, text])
    assert states(linker, text) == states(local, text, within="IT") == ["IT"]
    assert states(local, text) == [None]
    local.save(tmp_path / "local.jorl")
    (tmp_path / "own.csv").write_text("id,name,lat,lon,kind\nours,Accumoli,33.6,-95.4,city")
    own = Linker.load(tmp_path / "local.jorl", gazetteers=["world", tmp_path / "own.csv"])
    assert found(own.link(text)) == [("Accumoli", "ours")]


def test_adapting_again_replaces_and_leaves_the_first_linker_alone(linker, local):
    assert local.adapted(ONTARIO).learned() == linker.adapted(ONTARIO).learned()
    assert states(local, "A house fire in Paris") == ["Texas"]
    assert linker.learned() == ""


def test_labels_overrule_a_sense(local):
    text = "A house fire in Paris"
    french = Label(text.index("Paris"), len(text), LinkLabel(ids=frozenset(["geonames:2988507"])))
    start = Linker(for_training(local._model, [LabeledPost(text, (french,), linked=True)]))
    assert states(start, text) == ["FR"]
    assert states(start, "A house fire in Detroit") == ["Texas"]


def test_shards_and_order_do_not_change_the_result(default_model):
    posts = [Post(text) for text in PAPER + ONTARIO + VARIED]
    whole = adapted(default_model, survey(default_model, posts))
    Random(0).shuffle(posts)
    shards = [Survey.unpack(survey(default_model, posts[at::3]).pack()) for at in range(3)]
    assert adapted(default_model, Survey.merged(shards)).adaptation == whole.adaptation


@pytest.mark.parametrize(("limit", "value"), [("MOST_POSTS", 50), ("MOST_CHARACTERS", 3000)])
def test_the_sample_is_bounded_and_ignores_order_and_copies(monkeypatch, limit, value):
    monkeypatch.setattr(sampling, limit, value)
    posts = [Post(text) for text in VARIED]
    taken = sample(posts).posts
    size = len(taken) if limit == "MOST_POSTS" else sum(len(post.text) for post in taken)
    assert 0.9 * value < size <= value
    assert sample(posts[::-1] * 2).posts == taken


def test_bad_posts_are_passed_over_and_bad_calls_refused(linker):
    posts = [None, {"id": 1}, "x" * 1_000_001, Post("hi", near=(99, 0)), {"text": PAPER[0]}]
    assert linker.adapted(posts).learned().startswith("Learned from 1 distinct post.")
    with pytest.raises(PostError, match="list of posts"):
        linker.adapted("one post")
    with pytest.raises(JorlError, match="pipeline"):
        Linker(stored_model("format-1/pipeline.jorl.gz")).adapted(PAPER)


def test_a_model_of_the_first_release_adapts():
    old = Linker(stored_model("format-1/world.jorl.gz"))
    assert "Words added:" in old.adapted(VARIED).learned()


def stored_adaptation():
    return read_bundle(FIXTURES / "format-2/adaptation.jorl", "adaptation", "")


def test_a_stored_adaptation_keeps_its_meaning(default_model, linker):
    parts = read_bundle(default_model.pack(), "default", "") | stored_adaptation()
    stored = Linker(Model.unpack(pack_bundle(parts), "stored"))
    assert states(stored, "A house fire in Paris last night") == ["Texas"]
    assert states(stored, "A house fire in Mount Pleasant last night") == ["Texas"]
    assert found(linker.link("I will be in oslo tomorrow")) != []
    assert found(stored.link("I will be in oslo tomorrow")) == []


@pytest.mark.parametrize("damage", [[["x"]], [["x", 1, 0, float("nan"), 1, 1]], 7])
def test_a_damaged_adaptation_is_refused(damage):
    parts = read_bundle(gzip.decompress((FIXTURES / "format-2/joint.jorl.gz").read_bytes()), "", "")
    parts["adaptation"] = stored_adaptation()["adaptation"] | {"words": damage}
    with pytest.raises(BundleError, match="no usable model"):
        Model.unpack(pack_bundle(parts), "damaged")
