import csv
import errno
import json
import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from jorl._core.errors import JorlError
from jorl._service.review.session import StaleError
from tests.service.review.support import PORTLAND_MAINE, labels_in

TOWNS = ["Oslo", "Lima", "Quito", "Nairobi", "Hanoi", "Warsaw", "Lisbon", "Dublin"]
TEXTS = [f"heavy rain in {town} tonight" for town in TOWNS]


def test_undo_goes_back_across_a_restart_to_the_users_own_bytes(start, tmp_path):
    own = {"text": TEXTS[0], "by": "Åse", "mentions": [{"start": 0, "end": 25, "ignore": True}]}
    lines = [json.dumps(own, ensure_ascii=False), "", '{"mentions":[],"text":"hi"}', ""]
    (tmp_path / "labels.jsonl").write_bytes(content := "\r\n".join(lines).encode("utf-8-sig"))
    review, asked = start(TEXTS), []
    while review.question:
        asked.append(review.question["name"])
        review.answer(["no_place", "skip", "place"][len(asked) % 3], scope="safe")
    assert json.loads(review.paths.labels.read_text("utf-8-sig").splitlines()[0])["by"] == "Åse"
    review = start(TEXTS)
    assert review.question is None
    assert [review.undo()["question"]["name"] for _ in TOWNS] == asked[::-1]
    assert review.undo()["said"] == "There is nothing to undo."
    assert review.paths.labels.read_bytes() == content
    assert len(review.paths.rules.read_text().splitlines()) == 1


def test_rules_that_are_typed_before_and_during_a_review_are_kept(start, tmp_path):
    rules = tmp_path / "rules.csv"
    rules.write_text("text,id,why\nOslo,,our cat\n")
    review = start(TEXTS)
    rules.write_text(rules.read_text() + "Lima,,a bean\n")

    def rows():
        return [(x["text"], x["id"], x["why"]) for x in csv.DictReader(rules.open())]

    review.walk("found", "Oslo")
    review.answer("place", id=PORTLAND_MAINE, scope="every")
    assert rows() == [("Oslo", PORTLAND_MAINE, "our cat"), ("Lima", "", "a bean")]
    review.undo()
    assert rows() == [("Oslo", "", "our cat"), ("Lima", "", "a bean")]


@pytest.mark.parametrize(
    "content",
    [
        b"Oslo B-LOC\n",
        b'{"text": "Oslo", "label": [[0, 4, "LOC"]]}\n',
        b'{"text": "Oslo", "mentions": []}\n{"text": "cut',
        '{"text": "Oslo", "mentions": []}'.encode("utf-16"),
    ],
)
def test_labels_of_another_kind_are_refused_and_left_alone(start, tmp_path, content):
    (tmp_path / "labels.jsonl").write_bytes(content)
    with pytest.raises(JorlError, match=r"labels\.jsonl.*left as it is"):
        start(TEXTS)
    assert (tmp_path / "labels.jsonl").read_bytes() == content


def test_a_full_disk_changes_no_file_and_the_answer_can_be_given_again(
    start, monkeypatch, tmp_path
):
    def fail(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    review = start(TEXTS)
    review.answer("no_place", scope="safe")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", fail)
        with pytest.raises(JorlError, match=r"(?i)not saved.*no space"):
            review.answer("no_place", scope="safe")
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
    assert review.answer("no_place", scope="safe")["standing"]["counts"].startswith("2 answers")


def test_an_answer_or_undo_on_an_old_view_is_refused(start):
    first, second = start(TEXTS), start(TEXTS)
    first.accept()
    with pytest.raises(StaleError):
        second.answer("no_place")
    with pytest.raises(StaleError):
        second.undo()
    assert len(labels_in(first.paths.labels)[0]) == 1


def test_two_reviews_of_the_same_files_lose_nothing(start):
    def answer_all(review):
        while review.question:
            review.answer("place", scope="safe")

    with ThreadPoolExecutor() as pool:
        list(pool.map(answer_all, reviews := [start(TEXTS[:4]), start(TEXTS[4:])]))
    assert sorted(labels_in(reviews[0].paths.labels)) == [[(x, None)] for x in sorted(TOWNS)]
    assert len(reviews[0].paths.rules.read_text().splitlines()) == 1 + len(TOWNS)
