"""Answers on a few hundred model-written, model-labelled posts."""

import json

import pytest

from jorl import Linker
from tests.golden import LANGUAGE_POSTS, VARIED_POSTS, answer, read_lines, varied_posts
from tests.support import FIXTURES, jorl, stored_model

POSTS = varied_posts()


@pytest.mark.parametrize("group", dict.fromkeys(post["group"] for post in POSTS))
@pytest.mark.parametrize("name", ["format-1/world", "format-2/world", "format-2/vectors"])
def test_a_stored_model_gives_the_answers_of_its_release(name, group):
    linker = Linker(stored_model(f"{name}.jorl.gz"))
    released = read_lines(FIXTURES / f"{name}-answers.jsonl")
    for post, mentions in zip(POSTS, released, strict=True):
        if post["group"] == group:
            assert answer(linker, post) == mentions, post["text"]


def test_the_shipped_model_stays_above_its_floor():
    done = jorl("evaluate", VARIED_POSTS)
    assert done.returncode == 0
    scores = json.loads(done.stdout)
    assert scores["recognition"]["f1"] >= 0.91
    assert scores["linking"]["f1"] >= 0.92


def test_a_stored_model_of_many_languages_gives_the_answers_that_it_did():
    linker = Linker(stored_model("format-2/languages.jorl.gz"))
    texts = LANGUAGE_POSTS.read_text(encoding="utf-8").splitlines()
    stored = read_lines(FIXTURES / "format-2/languages-answers.jsonl")
    assert [answer(linker, {"text": text}) for text in texts] == stored
