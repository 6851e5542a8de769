import pickle
from dataclasses import replace
from functools import cache

import pytest

from jorl import Linker
from jorl._core.bundle import read_bundle
from jorl._core.errors import BundleError
from jorl._core.labels import Label, LabeledPost, LinkLabel
from jorl._places.corrections import Corrections
from jorl._places.explanation import Explainer
from jorl._places.model import Model
from jorl._places.training.correcting.corrector import corrected
from jorl._places.training.fitting import Fitting
from jorl._places.training.own_labels import check_labels, with_reasons
from jorl._places.training.steps import Options
from tests.support import FIXTURES, found, labeled

TEXAS, FRANCE = "geonames:4717560", "geonames:2988507"
IN_TEXAS = f"Fire crews were called out in [Paris|{TEXAS}] today"
TWICE_IN_TEXAS = IN_TEXAS, f"The school board of [Paris|{TEXAS}] has met"
ANSWERS = [
    IN_TEXAS,
    "[Watching |?]Chicago[ tonight|?]",  # no place
    "[Rain in |?][Springfield|][ again|?]",  # no row
    "[Snow in |?][Portland|geonames:5809844]",  # a row of another name
    "meet at [the hive] later",  # out of the lattice
    "we went [home|geonames:5809844] at last",
    "Fires near [Calif|geonames:5332921]. towns",
    "Stuck on [the road to Leeds] for hours",
    "Floods in [York] City Centre",
    "Пожар в [Москве|geonames:5601538] сегодня",
    "明日は[ポンポコ広場]で会おう",
    "Tänään satoi [Kuusamossa|geonames:649924] paljon",
    f"From [Paris|{TEXAS}] to [Paris|{FRANCE}] by air",
    "Flooding in [Houston|geonames:4699066]",  # right already
]
OTHERS = ["Flying to Seattle", "Storms hit Dallas and Tulsa", "Incendio en Valencia", "I am tired"]

world = cache(Model.load)


def correct(*lines, start=None):
    return corrected(start or world(), list(map(labeled, lines)))


@cache
def with_all_answers():
    return correct(*ANSWERS)


def links(model, text, **options):
    return found(Linker(model).link(text, **options))


def wrong(model, lines):
    check = check_labels(model, list(map(labeled, lines)))
    return [miss.post.text for miss in (*check.wrong, *check.extra)]


def test_every_kind_of_answer_comes_out_right_also_when_stored():
    model = with_all_answers()
    assert len(wrong(world(), ANSWERS)) >= len(ANSWERS) - 2
    for copy in (model, Model.unpack(model.pack(), "model"), pickle.loads(pickle.dumps(model))):
        assert wrong(copy, ANSWERS) == []


def test_other_names_keep_their_answers_and_confidences_and_the_search_its_floors():
    model = with_all_answers()
    assert list(Linker(model).link_many(OTHERS)) == list(Linker(world()).link_many(OTHERS))
    assert model.weights is world().weights and model.calibration == world().calibration


@pytest.mark.parametrize(
    ("text", "row"),
    [
        ("A new clinic opens in Paris", TEXAS),
        ("A new clinic opens in Paris, France", FRANCE),
        ("Trains from Paris to Lyon and Marseille are late", FRANCE),
        ("Talks in Paris with Tokyo, Lagos and Lima", FRANCE),
    ],
)
def test_a_sense_carries_over_unless_the_post_points_elsewhere(text, row):
    assert links(correct(*TWICE_IN_TEXAS), text)[0] == ("Paris", row)


def test_one_label_moves_an_ambiguous_name_but_not_one_that_the_model_is_sure_of():
    model = correct(IN_TEXAS, "Snow in [Bangor|geonames:4957280] again")
    assert links(model, "A clinic in Bangor") == [("Bangor", "geonames:4957280")]
    assert links(model, "A clinic in Paris") == [("Paris", FRANCE)]


def test_a_sense_yields_to_near_and_within():
    model = correct(*TWICE_IN_TEXAS)
    assert links(model, "A clinic in Paris", near=(48.8, 2.3)) == [("Paris", FRANCE)]
    assert links(model, "A clinic in Paris", within="FR") == [("Paris", FRANCE)]


def test_no_place_carries_over_to_like_uses_alone():
    model = correct("Watching Chicago tonight", "Just saw Chicago again")
    assert links(world(), "I loved Chicago") and not links(model, "I loved Chicago")
    assert links(model, "Snow in Chicago") == links(world(), "Snow in Chicago")


@pytest.mark.parametrize(
    "line",
    ["Watching Chicago tonight", "#ChicagoMarathon was fun", "Two hurt at the Chicago Marathon"],
)
def test_one_no_place_leaves_the_other_pins_of_a_famous_name(line):
    model = correct(line)
    assert links(world(), line) and not links(model, line)
    for text in ("I loved Chicago", "Crowds line the #ChicagoMarathon route", "Chicago Marathon"):
        assert links(model, text) == links(world(), text)


def test_one_no_place_carries_over_for_a_famous_name_beside_a_rare_word():
    text = "Two Turkey sandwiches please"
    assert links(world(), text) and not links(correct("I love Turkey sandwiches"), text)


def test_a_longer_span_carries_over_in_place_of_its_piece():
    model = correct("Flooding near [Willow Creek Estates|]")
    assert links(model, "Fire in Willow Creek Estates") == [("Willow Creek Estates", None)]


def test_a_label_splits_its_hashtag_also_when_stored_and_trained_again():
    lines = "#[ok|geonames:4544379]wx storms tonight", "Go to #visit[zorbton|]now"
    model = Model.unpack(correct(*lines).pack(), "model")
    assert len(wrong(world(), lines)) == 2
    assert not wrong(model, lines) and not wrong(correct(IN_TEXAS, start=model), lines)


@pytest.mark.parametrize("line", ["#[housto]nflood relief", "#h[ouston]flood relief"])
def test_a_slip_in_a_hashtag_splits_nothing(line):
    text = labeled(line).text
    assert links(correct(line), text) == links(world(), text) != []


def test_a_missed_name_carries_over_but_an_everyday_word_stays_one():
    model = with_all_answers()
    assert links(model, "drinks at the hive tomorrow") == [("the hive", None)]
    assert not links(model, "nobody is home")


def test_labels_that_disagree_hold_in_their_own_posts_alone():
    lines = [IN_TEXAS, f"A strike is planned in [Paris|{FRANCE}] soon"]
    model = correct(*lines)
    assert not wrong(model, lines) and links(model, "Rain in Paris") == [("Paris", FRANCE)]


def test_training_again_keeps_earlier_corrections_and_lets_a_new_answer_replace_one():
    again = correct("Rain in [Leeds|]", IN_TEXAS.replace(TEXAS, FRANCE), start=with_all_answers())
    assert wrong(again, ANSWERS) == [labeled(IN_TEXAS).text]
    assert links(again, labeled(IN_TEXAS).text) == [("Paris", FRANCE)]
    posts = [labeled(f"{x} is shut, says [Zorb{x}]") for x in "abcdefgh"]
    trained = Fitting(with_all_answers(), Options(epochs=2)).fit(posts, []).model
    assert trained.weights is not world().weights and not wrong(trained, ANSWERS[:3])


def test_a_label_that_cuts_a_word_does_not_remove_its_mention():
    assert links(correct("Flood in L[eeds]"), "Flood in Leeds") == links(world(), "Flood in Leeds")


def test_a_point_gets_a_row_within_it_or_else_no_pin_and_a_reason():
    def post(text, *point):
        return LabeledPost(text, (Label(8, len(text), LinkLabel(point=point, within_km=20)),), True)

    posts = [post("Rain in Zorbton", 53.8, -1.55), post("Rain in Paris", -50, -130)]
    model = corrected(world(), posts)
    ((miss, reason, _),) = with_reasons(model, posts, check_labels(model, posts).wrong)
    assert miss.post == posts[1] and reason == "the gazetteer has no such row"
    assert links(model, "Rain in Paris") == [("Paris", None)]


def test_of_two_labels_for_one_text_the_later_holds_and_is_named():
    lines = IN_TEXAS, IN_TEXAS.replace(TEXAS, FRANCE)
    posts = [replace(labeled(x), origin=f"file:{at}") for at, x in enumerate(lines, 1)]
    model = corrected(world(), posts)
    ((miss, reason, _),) = with_reasons(model, posts, check_labels(model, posts).wrong)
    assert (miss.post.origin, reason) == ("file:1", "file:2 labels the same text otherwise")


def test_an_explanation_names_the_labels():
    (decision,) = Explainer(correct(*TWICE_IN_TEXAS), "Rain in Paris", ()).decisions()[-1:]
    assert decision.for_link[0][0] == "the labels of this name"


def test_stored_corrections_answer_as_they_did_also_when_trained_again():
    part = read_bundle(FIXTURES / "format-2/corrections.jorl", "corrections", "")["corrections"]
    model = replace(world(), corrections=Corrections(**part))
    lines = (FIXTURES / "format-2/corrections-answers.txt").read_text("utf-8").splitlines()
    assert wrong(world(), lines) == [labeled(line).text for line in lines]
    assert wrong(model, lines) == wrong(correct("Rain in [Leeds|]", start=model), lines) == []


@pytest.mark.parametrize(
    "damage",
    [
        {"names": [(1, 1, 99)]},
        {"places": [(1, float("nan"), False)]},
        {"links": [(1,)]},
        {"splits": [(1, -1)]},
    ],
)
def test_malformed_corrections_are_refused(damage):
    model = correct(IN_TEXAS)
    bundle = replace(model, corrections=replace(model.corrections, **damage)).pack()
    with pytest.raises(BundleError, match="no usable model"):
        Model.unpack(bundle, "model")
