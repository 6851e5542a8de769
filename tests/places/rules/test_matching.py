import pickle
from dataclasses import replace
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from jorl import Linker
from jorl._core.bundle import pack_bundle, read_bundle
from jorl._core.errors import BundleError
from jorl._places.model import Model
from jorl._places.rules.rule import UNLISTED, Rule, from_part
from tests.support import FIXTURES, ROOT, found, stored_model, town_model

PARIS_TEXAS, OSLO, FRANCE = "geonames:4717560", "geonames:3143244", "geonames:3017382"
PLACES = ["Paris", "Reading", "US", "York", "the uni", "Camp Zorbu", "Ivy's Diner", "Houston"]
PLACES += [
    "Ивановка",
    "Москва",
    "İzmir",
    "森カフェ",
    "Zorbuton",
    "Hafen",
    "Bo &amp; Zed",
    "l’abri",
    "Calif.",
]
NO_PLACES = ["Jordan", "la", "Washington Post"]


@pytest.fixture(scope="module")
def ruled(default_model):
    rules = [Rule(x, OSLO) for x in PLACES] + [Rule(x, None) for x in NO_PLACES]
    return Linker(default_model.with_rules([*rules, Rule("Bangor", UNLISTED)]))


def by_rule(result):
    return [x.text for x in result.mentions if x.link and x.link.id == OSLO and x.confidence == 1]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Paris, France is lovely", ["Paris"]),
        ("PARIS and pâris and Paris's mayor", ["PARIS", "pâris", "Paris"]),
        ("#PrayForParis #parisfloods http://example.org/paris", ["Paris", "paris"]),
        ("a comparison of Parisian hats", []),
        ("York is not New York", ["York"]),
        ("a crash on Paris Road", []),
        ("checked in at Zorbex Paris Suites", []),
        ("dinner at The Uni, #theuni, not the university", ["The Uni", "theuni"]),
        ("pass the. Uni is shut", []),
        ("camp\nzorbu", []),
        ("we reached Camp Zorbu Shelter today", ["Camp Zorbu"]),
        ("lunch at ivys diner or Ivy’s Diner", ["ivys diner", "Ivy’s Diner"]),
        ("write to @zorbuton", ["zorbuton"]),
        ("I was reading a book", []),
        ("stuck in reading", ["reading"]),
        ("help us, say the US and the U.S.", ["US", "U.S."]),
        ("PLEASE COME AND HELP US NOW", []),
        ("flooding in Houstn today", ["Houstn"]),
        ("a fire in Fresno, Calif. on Monday", ["Calif."]),
        ("Пожар в Ивановке и в Москве", ["Ивановке", "Москве"]),
        ("İzmir'de deprem oldu ve çok kötü", ["İzmir"]),
        ("Der Hafen ist heute nicht offen", ["Hafen"]),
        ("nous sommes tous à l'abri ce soir", ["l'abri"]),
        ("tea at Bo & Zed or Bo &amp; Zed", ["Bo & Zed", "Bo &amp; Zed"]),
        ("今日は森カフェに行きます", ["森カフェ"]),
        ("🌊🌊 &amp; Zorbuton", ["Zorbuton"]),
    ],
)
def test_a_rule_covers_its_name_however_it_is_written_and_nothing_else(ruled, text, names):
    assert by_rule(ruled.link(text)) == names


@pytest.mark.parametrize(
    ("text", "gone", "kept"),
    [
        ("floods in Jordan, by the Jordan River", "Jordan", "Jordan River"),
        ("a fire in LA, going to la tomorrow", "la", "LA"),
    ],
)
def test_a_name_with_no_id_is_never_a_place(linker, ruled, text, gone, kept):
    assert {gone, kept} <= {x.text for x in linker.link(text).mentions}
    assert [x.text for x in ruled.link(text).mentions] == [kept]


def test_a_phrase_with_no_id_hides_the_names_in_it(default_model):
    rules = [Rule("Oslo", OSLO), Rule("Oslo Accords", None)]
    result = Linker(default_model.with_rules(rules)).link("the Oslo Accords were signed in Oslo")
    assert [x.start for x in result.mentions] == [32]


def test_two_rules_share_what_the_model_took_for_one_name(default_model, linker):
    text = "stranded at Zorbu Kellan tonight"
    assert found(linker.link(text)) == [("Zorbu Kellan", None)]
    rules = [Rule("Zorbu", OSLO), Rule("Kellan", UNLISTED)]
    result = Linker(default_model.with_rules(rules)).link(text)
    assert found(result) == [("Zorbu", OSLO), ("Kellan", None)]


def test_an_unlisted_name_is_a_place_with_no_link(ruled):
    assert found(ruled.link("snow in Bangor")) == [("Bangor", None)]


def test_an_acronym_and_a_word_may_have_a_rule_each(default_model):
    linker = Linker(default_model.with_rules([Rule("ZB", OSLO), Rule("zb", FRANCE)]))
    assert found(linker.link("from ZB to zb")) == [("ZB", OSLO), ("zb", FRANCE)]


@pytest.mark.parametrize(
    "options",
    [{"near": "Lyon"}, {"min_confidence": 1}, {"alternatives": 3}, {"language": "fr"}],
)
def test_a_rule_wins_over_the_options(ruled, options):
    assert by_rule(ruled.link("rain in Paris", **options)) == ["Paris"]


def test_a_row_outside_the_allowed_area_gives_no_pin(ruled):
    assert found(ruled.link("rain in Paris", within="FR")) == [("Paris", None)]
    assert found(ruled.geocode("Paris", within="FR")) == []
    assert found(ruled.geocode("Paris, France", within="FR")) == [("France", FRANCE)]
    assert found(ruled.geocode("Paris", within="NO")) == [("Paris", OSLO)]


def test_a_rule_wins_over_an_adaptation(ruled):
    adapted = ruled.adapted((ROOT / "examples/local-paper.txt").read_text().splitlines())
    assert by_rule(adapted.link("rain in Paris")) == ["Paris"]


def test_a_location_rests_on_the_rule(ruled):
    assert ruled.link("a fire 10 km north of Zorbuton", locate=True).location.lat > 59.95


def test_a_long_text_obeys_throughout(ruled):
    assert len(by_rule(ruled.link("It rained all day in Zorbuton. " * 2000))) == 2000


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("reading", [("reading", OSLO)]),
        ("Paris, France", [("Paris", OSLO)]),
        ("camp zorbu, Norway", [("camp zorbu", OSLO)]),
        ("Jordan", []),
        ("Bangor, France", [("France", FRANCE)]),
        ("", []),
    ],
)
def test_geocoding_obeys(ruled, text, answer):
    assert found(ruled.geocode(text)) == answer


@pytest.mark.parametrize("text", ["Albany, New York", "Lyon, France", "🇫🇷", "LA"])
def test_geocoding_of_other_names_is_as_it_was(linker, ruled, text):
    assert ruled.geocode(text) == linker.geocode(text)


WORDS = ["in", "Paris", "New", "York", "Lyon", "Jordan", ",", "#", "the", "uni", "\n", "Chile", "."]


@settings(max_examples=150)
@given(st.lists(st.sampled_from(WORDS), max_size=12).map(" ".join))
def test_mentions_stay_in_order_and_those_of_other_names_stay_as_they_were(linker, ruled, text):
    before, after = linker.link(text).mentions, ruled.link(text).mentions
    assert all(a.end <= b.start for a, b in pairwise(after))
    assert {x for x in after if x.confidence < 1} <= set(before)
    assert {x for x in before if x.text in ("Lyon", "Chile")} <= set(after)


def test_a_saved_or_pickled_model_carries_its_rules(tmp_path):
    row = town_model().gazetteer.link(0).id
    linker = Linker(town_model().with_rules([Rule("Zorbuton", row)]))
    linker.save(tmp_path / "model")
    for copy in (Linker.load(tmp_path / "model"), pickle.loads(pickle.dumps(linker))):
        assert found(copy.link("Zorbuton")) == [("Zorbuton", row)]

    (tmp_path / "rules.csv").write_text("text,id\nzorbuton,\n")
    assert (
        not Linker.load(tmp_path / "model", rules=tmp_path / "rules.csv")
        .link("in Zorbuton")
        .mentions
    )
    with pytest.warns(UserWarning, match="lacks the rows of 1 .* 'Zorbuton'"):
        elsewhere = Linker.load(tmp_path / "model", gazetteers="world")
    assert found(elsewhere.link("Zorbuton")) == [("Zorbuton", None)]


def test_stored_rules_answer_as_they_did(default_model):
    part = read_bundle(FIXTURES / "format-2/rules.jorl", "rules", "")["rules"]
    linker = Linker(replace(default_model, rules=from_part(**part)))
    assert found(linker.link("from Jordan to paris and Bangor")) == [
        ("paris", PARIS_TEXAS),
        ("Bangor", None),
    ]


@pytest.mark.parametrize("names", [[["x", 7]], [[7, None]], [["!", None]], [[]], 7])
def test_malformed_stored_rules_are_refused(names):
    parts = town_model()._parts() | {"rules": {"names": names}}
    with pytest.raises(BundleError, match="no usable model"):
        Model.unpack(pack_bundle(parts), "model")


@pytest.mark.parametrize("name", ["format-1/joint.jorl.gz", "format-1/pipeline.jorl.gz"])
def test_released_models_obey(name):
    model = stored_model(name)
    row = model.gazetteer.link(0).id
    result = Linker(model.with_rules([Rule("Zorbuton", row)])).link("see you in Zorbuton")
    assert found(result) == [("Zorbuton", row)]
