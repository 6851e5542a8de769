import pytest

from jorl import Linker
from jorl._core.evaluation import judge
from jorl._io.readers.labeled_files import read_labeled
from jorl._places.loading import load_model
from tests.service.review.support import PORTLAND_MAINE, labels_in
from tests.support import found

PORTLAND = ["roads closed in Portland", "heavy rain in Portland tonight", "stuck in Portland again"]


def relinked(review, texts):
    linker = Linker(load_model(None, (), rules=review.paths.rules))
    return [found(result) for result in linker.link_many(texts)]


def test_only_what_was_judged_counts(start):
    review = start([text := "flights from Oslo to #Lima and Quito are late"])
    review.walk("found", "Oslo")
    review.accept()
    review.walk("found", "Lima")
    review.answer("no_place")

    def verdicts():
        (post,) = read_labeled(review.paths.labels)
        words = ("Oslo", "#Lima", "Quito", "late")
        return [judge(post, text.index(x), text.index(x) + len(x), None)[0] for x in words]

    assert verdicts() == [True, False, None, None]
    review.walk("found", "Quito")
    review.answer("no_other_place")
    assert verdicts() == [True, False, None, False]


def test_a_correction_sticks_for_every_use_and_an_acceptance_writes_no_rule(start):
    review = start(texts := [*PORTLAND, "snow in Oslo"])
    review.walk("found", "Oslo")
    review.accept()
    assert not review.paths.rules.exists()
    review.walk("found", "Portland")
    assert review.question["uses"]["count"] == 3
    assert "changes 2 other uses" in review.answer("place", id=PORTLAND_MAINE, scope="safe")["said"]
    assert relinked(review, texts)[:3] == [[("Portland", PORTLAND_MAINE)]] * 3
    assert review.walk("chosen")["question"] is None
    assert review.view["standing"]["needs_training"] == 0


@pytest.mark.parametrize(
    ("other", "warning"),
    [
        ("ferry to Portland, Victoria", "several rows"),
        ("rain in Portland, Oregon", "names the area"),
    ],
)
def test_a_rule_that_may_spoil_other_uses_is_only_offered(start, other, warning):
    review = start([PORTLAND[0], other])
    review.walk("found", "Portland")
    offer = review.answer("place", id=PORTLAND_MAINE, scope="safe")["offer"]
    assert warning in " ".join(offer["warnings"])
    assert labels_in(review.paths.labels) == [[("Portland", PORTLAND_MAINE)]]
    assert not review.paths.rules.exists()
    assert review.view["standing"]["needs_training"] == 1
    review.answer("place", id=PORTLAND_MAINE, scope="every", step=offer["step"])
    assert relinked(review, [other])[0][0] == ("Portland", PORTLAND_MAINE)
    review.undo()
    assert labels_in(review.paths.labels) == []
    assert "Portland" not in review.paths.rules.read_text()


def test_a_rule_against_an_earlier_answer_is_only_offered(start):
    review = start(PORTLAND)
    review.walk("found", "Portland")
    review.accept()
    offer = review.answer("no_place", scope="safe")["offer"]
    assert "It goes against 1 earlier answer." in offer["warnings"]


def test_a_rule_that_would_mark_everyday_words_is_only_offered(start):
    review = start(["meet me at the corner", "just around the corner", "a corner kick"])
    review.walk("found", "meet me")
    offer = review.answer("place", span=[15, 21], scope="safe")["offer"]
    assert offer["warnings"] == ["It would add 2 mentions where none is found now."]
    assert [x["is_added"] for x in offer["examples"]] == [True, True]


def test_a_rule_that_would_pin_part_of_another_name_is_only_offered(start):
    review = start(["roads closed in Zorble", "flooding in #ZorbleValley"])
    review.walk("found", "roads closed")
    offer = review.answer("place", id=PORTLAND_MAINE, scope="safe")["offer"]
    assert "It would put a pin inside 1 other name: “ZorbleValley”." in offer["warnings"]
    assert not review.paths.rules.exists()


def test_uses_under_a_rule_are_not_shown_at_their_old_rows(start):
    review = start(PORTLAND)
    assert review.question["uses"]["examples"]
    review.answer("place", id=PORTLAND_MAINE, scope="every")
    question = review.walk("found", "Portland")["question"]
    assert question["proposed"] == PORTLAND_MAINE
    assert (question["uses"]["count"], question["uses"]["examples"]) == (3, [])


def test_a_name_with_an_escape_is_found_and_ruled_as_people_write_it(start):
    review = start([text := "meet at Salt &amp; Pepper today"])
    review.walk("found", "salt & pepper")
    review.answer("place", span=[8, 25], id=PORTLAND_MAINE, scope="every")
    assert "Salt & Pepper," in review.paths.rules.read_text()
    assert relinked(review, [text]) == [[("Salt &amp; Pepper", PORTLAND_MAINE)]]


def test_an_unsure_pin_comes_before_a_name_that_has_none(start):
    review = start(["I think Zorbleton is flooded", "we drove to Springfield"])
    assert review.question["name"] == "Springfield"


def test_no_rule_is_written_that_would_not_mend_its_own_post(start):
    review = start(["snow in New York City"])
    said = review.answer("place", span=[12, 16], id=PORTLAND_MAINE, scope="safe")["said"]
    assert "No rule can say that" in said
    assert review.view["standing"]["needs_training"] == 1
    assert not review.paths.rules.exists()


def test_frequent_and_unsure_names_come_first_and_each_once(start):
    texts = ["earthquake in Japan", *(f"{n} roads closed in Springfield" for n in range(30))]
    review = start([*texts, *(f"{n} homes flooded in Zorbleton" for n in range(30))])
    names = []
    while review.question:
        names.append(review.question["name"])
        review.accept()
    assert (sorted(names[:2]), names[2:]) == (["Springfield", "Zorbleton"], ["Japan"])
    assert review.walk("found")["question"]["name"] == "Springfield"


def test_copies_and_retweets_are_asked_once(start):
    text = "heavy snow in Oslo tonight"
    review = start([text, text, f"RT @kari: {text} http://t.co/a", f"{text} https://t.co/b"])
    assert review.question["copies"] == review.question["uses"]["count"] == 4
    review.accept()
    assert review.walk("found")["question"] is None


def test_a_post_too_long_to_train_on_is_labeled_in_parts(start):
    review = start(["so it goes on. " * 3000 + "Then we flew to Oslo. " + "and on. " * 3000])
    review.accept()
    (post,) = read_labeled(review.paths.labels)
    assert [post.text[x.start : x.end] for x in post.labels if not x.ignore] == ["Oslo"]


def test_a_post_with_half_an_emoji_is_saved(start):
    start(texts := ["\ud83d snow in Oslo"]).accept()
    assert start(texts).undo()["question"]["text"] == texts[0]
