"""Lists are linked in batches, on decoders with caches; none of that may show in an answer."""

import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import FrozenInstanceError, replace
from itertools import count, product
from string import ascii_lowercase

import numpy as np
import pytest

from jorl import Linker, Mention, Post, PostError
from jorl._core.post import MAX_PIECE_LENGTH, MAX_POST_LENGTH
from tests.support import FIXTURES, json_lines

TEXTS = [
    *(x["text"] for x in json_lines((FIXTURES / "varied-posts.jsonl").read_text(encoding="utf-8"))),
    *(FIXTURES / "language-posts.txt").read_text(encoding="utf-8").splitlines(),
]
MIXED = [
    "flooding in Paris",
    Post("flooding in Paris", "2", near=(33.66, -95.55), author="a", time="2024-01-31"),
    {"text": "flooding in Paris", "context": ["back in Lamar County, Texas"]},
    Post("flooding in Paris", near=(200, 0)),
    None,
    {"text": "lluvias fuertes en Gales", "lang": "es"},
    "Rain all day. " * (MAX_PIECE_LENGTH // 10) + "flooding in Houston",
    "a" * (MAX_POST_LENGTH + 1),
    Post("flooding in Paris", near=np.array([33.66, -95.55]), context="back in Texas"),
    np.str_("fires near Athens"),
]


@pytest.mark.parametrize("options", [{}, {"alternatives": 2}, {"min_confidence": 0.7}])
@pytest.mark.parametrize("posts", [TEXTS * 3, MIXED, []], ids=["texts", "mixed", "none"])
def test_a_list_gives_what_a_stream_gives(linker, posts, options):
    streamed = list(linker.link_many(iter(posts), **options))
    assert len(streamed) == len(posts)
    assert list(linker.link_many(posts, **options)) == streamed
    assert list(linker.link_many(tuple(posts), **options)) == streamed


def test_asking_for_alternatives_changes_nothing_else(linker):
    ranked = (x.mentions for x in linker.link_many(TEXTS, alternatives=1))
    bare = [tuple(replace(x, alternatives=()) for x in mentions) for mentions in ranked]
    assert bare == [x.mentions for x in linker.link_many(TEXTS)]


def test_an_array_is_a_batch(linker):
    assert list(linker.link_many(np.array(TEXTS))) == list(linker.link_many(TEXTS))


def test_one_numpy_string_is_no_list(linker):
    with pytest.raises(PostError, match="use link for one"):
        linker.link_many(np.str_("flooding in Houston"))


def test_a_list_may_grow_while_it_is_linked(linker):
    posts, texts = ["in Houston"], []
    for result in linker.link_many(posts):
        texts.append(result.text)
        if len(posts) < 3:
            posts.append(f"post {len(posts)}")
    assert texts == posts


def test_results_are_ordinary_frozen_objects(linker):
    (mention,) = linker.link("flooding in Houston").mentions
    assert mention == Mention(12, 19, "Houston", mention.confidence, replace(mention.link))
    with pytest.raises(FrozenInstanceError):
        mention.start = 0


def test_answers_outlast_the_cache_of_words(default_model):
    linker = Linker(replace(default_model))
    before = list(linker.link_many(TEXTS))
    words = map("".join, product(ascii_lowercase[:18], repeat=4))
    flood = [f"{word} {word} x{word}" for word in words]
    assert len(flood) > 100_000
    assert list(linker.link_many([*flood, *TEXTS]))[len(flood) :] == before


def test_one_text_may_have_more_words_than_the_cache(default_model):
    text = " ".join(f"w{number}" for number in range(70_000)) + ". Flooding in Houston"
    *_, (start, end, *_) = default_model.finder().decode(text)
    assert text[start:end] == "Houston"


def test_threads_get_the_answers_of_one(default_model):
    linker = Linker(replace(default_model))
    jobs = [(TEXTS[at::4] * 5, language) for at in range(4) for language in (None, "es")]

    def link(job):
        return list(linker.link_many(job[0], language=job[1]))

    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(link, jobs)) == list(map(link, jobs))


def test_other_threads_run_during_a_batch(default_model):
    decoder, ticks, stop = default_model.finder(), count(), threading.Event()
    decoder.decode_many(TEXTS, None, None, None)  # so that it asks Python nothing more

    def tick():
        while not stop.wait(0.0001):
            next(ticks)

    thread, interval = threading.Thread(target=tick), sys.getswitchinterval()
    sys.setswitchinterval(1000)  # no thread is now made to give up the GIL
    try:
        thread.start()
        before = next(ticks)
        decoder.decode_many(TEXTS * 40, None, None, None)
        assert next(ticks) > before + 1
    finally:
        stop.set()
        sys.setswitchinterval(interval)
        thread.join()
