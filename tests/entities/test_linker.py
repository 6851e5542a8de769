import gzip
import json
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from jorl import BundleError, EntityLinker, Post, PostError
from jorl._entities.annotator import Annotator
from jorl._entities.base import KnowledgeBase
from jorl._entities.choices import Method, Step
from jorl._entities.cleaning import Cleaner
from jorl._entities.features import FeatureMaker
from jorl._entities.recognisers import (
    DEFAULT_RECOGNISERS,
    Reading,
    Recogniser,
    Recognisers,
    combined,
)
from tests.support import FIXTURES, TOWN, found, jorl, json_lines

THESIS = "RT @bo will be missed. Clinton/Trump can't replace him #USElections https://t.co/MC8"
CLEANED = "Barack Obama will be missed . Clinton Trump can't replace him US Elections"


@pytest.fixture(scope="module")
def entities(kb):
    return EntityLinker.load(kb)


def cleaned(text, *without):
    recognisers = Recognisers.load()
    return Cleaner(recognisers.language, recognisers.places, without).clean(
        text, {"bo": "🇺🇸 Barack Obama"}.get
    )


@pytest.mark.parametrize(
    ("step", "old", "new"),
    [
        (Step.CONTEXT, "", ""),
        (Step.RETWEETS, "Barack", "RT Barack"),
        (Step.HANDLES, "Barack Obama", "bo"),
        (Step.SLASHES, "Clinton", "Clinton /"),
        (Step.HASHTAGS, "US Elections", "#USElections"),
        (Step.URLS, "Elections", "Elections https://t.co/MC8"),
    ],
)
def test_each_step_of_cleaning_can_be_switched_off(step, old, new):
    assert " ".join(x.text for x in cleaned(THESIS, step)) == CLEANED.replace(old, new)


def test_linking_sums_the_features_that_training_lists():
    recognisers, words = Recognisers.load(), cleaned(THESIS + " Trump")
    maker = FeatureMaker(recognisers.gazette, recognisers.language.folding)
    for name, reading in Recogniser(recognisers).read(words).items():
        crf = recognisers.crfs[name]
        scores = crf.table.scores(maker.hashes(words, has_case=name != "caseless"))
        tags, probabilities = crf.chain.decode(scores, len(crf.tags))
        assert (reading.tags, list(reading.probabilities)) == (
            tags,
            pytest.approx(list(probabilities), abs=1e-4),
        )


def test_an_earlier_recogniser_overrules_a_later():
    names, words = ["O", "B-PERSON", "I-PERSON", "B-MISC"], cleaned("a b c d e/f")
    readings = [Reading(names, tags, []) for tags in ([1, 2, 0, 0, 0, 0], [0, 3, 3, 0, 1, 2])]
    assert combined(readings, words) == {
        (0, 2): "PERSON",
        (2, 3): "MISC",
        (4, 5): "PERSON",
        (5, 6): "PERSON",
    }
    assert (1, 2) in combined(readings[::-1], words)
    assert DEFAULT_RECOGNISERS.stat().st_size <= 10_000_000


@pytest.mark.parametrize("method", Method)
def test_links_nil_hashtags_and_offsets(entities, method):
    text = "RT 🌧 Obama met Tom Jenkins in London &amp; France https://t.co/x #PremierLeague"
    result = entities.link(text, method=method)
    assert found(result) == [
        *(("Obama", "Barack Obama"), ("Tom Jenkins", None), ("London", "London")),
        *(("France", "France"), ("PremierLeague", "Premier League")),
    ]
    assert [x.type for x in result.mentions[:3]] == ["PERSON", "PERSON", "LOCATION"]


def test_everyday_words_are_no_names(entities):
    assert found(entities.link("baking an apple pie for us tonight")) == []


@pytest.mark.parametrize("method", Method)
def test_words_around_a_name_overrule_its_prior(entities, method):
    result = entities.link(
        "a book about Mercury, with the voice that led a rock band",
        method=method,
        alternatives=2,
    )
    (mention,) = result.mentions
    order = ["Freddie Mercury", "Mercury (planet)"][:: -1 if method == "prior" else 1]
    assert [x.link.id for x in (mention, *mention.alternatives) if x.link] == order


@pytest.mark.parametrize("method", ["graph", "kore"])
def test_coherence_decides_where_no_word_does(kb, method):
    annotator = Annotator(KnowledgeBase.unpack(kb, "kb"))
    # The words count for nothing, so only the other name can speak for the singer.
    mixing = replace(annotator.weights.mixing, similarity_smoothing=1e9, disagreement_threshold=-1)
    annotator.weights = replace(
        annotator.weights,
        mixing=replace(mixing, link_coherence=1, keyphrase_coherence=30),
        candidate=(1,),  # nor does its type
        nil_threshold=0,
    )
    linker, text = EntityLinker(annotator), "I saw Mercury with Queen"
    assert found(linker.link(text, method="local"))[0][1] == "Mercury (planet)"
    for post in (text, Post("I saw Mercury today", context=["I love Queen"])):
        assert found(linker.link(post, method=method))[0][1] == "Freddie Mercury"


def test_up_to_five_other_posts_are_context(entities, kb):
    text, other = "I miss Mercury", "a probe mapped the craters of the planet closest to the Sun"
    assert found(entities.link(Post(text, context=["x"] * 4 + [other])))[0][1] == "Mercury (planet)"
    assert found(entities.link(Post(text, context=["x"] * 5 + [other])))[0][1] == "Freddie Mercury"
    without = EntityLinker.load(kb, without="context")
    assert found(without.link(Post(text, context=[other])))[0][1] == "Freddie Mercury"


def test_a_handle_is_a_mention_only_by_a_display_name_or_by_option(entities, kb):
    text = "thanks @BO and @nasa and @zq"
    assert found(entities.link(text)) == []
    assert found(entities.link(Post(text, display_names={"@bo": "Barack Obama"}))) == [
        ("BO", "Barack Obama")
    ]
    people = EntityLinker.load(kb, handles_are_people=True).link(text)
    assert found(people) == [("BO", None), ("nasa", "NASA"), ("zq", None)]
    assert {x.type for x in people.mentions} == {"PERSON"}


@given(
    st.lists(
        st.text(max_size=4)
        | st.sampled_from(["Obama", " ", "#", "@bo", "/", "Paris", "&amp;", "RT "])
    ),
    st.text(max_size=9),
)
def test_mentions_are_slices_that_never_overlap(entities, pieces, name):
    text, end = "".join(pieces), 0
    for mention in entities.link(Post(text, display_names={"bo": name}), method="graph").mentions:
        assert (
            end <= mention.start < mention.end and text[mention.start : mention.end] == mention.text
        )
        end = mention.end


def test_a_post_full_of_names_needs_one_small_search(entities, monkeypatch):
    calls = []
    monkeypatch.setattr("jorl._entities.methods._LEAST_PRIOR_IN_A_GRAPH", 0)
    monkeypatch.setattr("jorl._entities.methods.Graph.total", lambda *x: calls.append(x) or 0)
    result = entities.link("Obama is in Paris and Houston. " * 800, method="kore")
    assert len(result.mentions) == 2400 and 0 < len(calls) < 30


def test_bad_choices_and_files(entities):
    with pytest.raises(PostError, match="none of prior, local"):
        entities.link("x", method="best")
    for path in (TOWN, DEFAULT_RECOGNISERS):
        with pytest.raises(BundleError, match="jorl kb build"):
            EntityLinker.load(path)
    assert "jorl kb build" in jorl("entities", "--text", "x").stderr


def test_the_command_with_a_table_of_names_and_gathered_context(kb, tmp_path):
    (tmp_path / "names.csv").write_text("Name;Handle\nBarack Obama;@bo\n")
    texts = ["@bo I miss Mercury", "the singer with the voice that led a rock band"]
    posts = "\n".join(json.dumps({"text": x, "author": "ann"}) for x in texts)
    done = jorl(
        "entities",
        "--kb",
        kb,
        "--display-names",
        tmp_path / "names.csv",
        "--author-context",
        stdin=posts,
    )
    assert [x["link"]["id"] for x in json_lines(done.stdout)[0]["mentions"]] == [
        "Barack Obama",
        "Freddie Mercury",
    ]


def test_evaluate_scores_titles(kb, tmp_path):
    spans = ((0, 5, "Barack Obama"), (12, 17, "Paris, Texas"))
    mentions = [{"start": a, "end": b, "link": {"ids": [title]}} for a, b, title in spans]
    (tmp_path / "gold").write_text(
        json.dumps({"text": "Obama is in Paris", "linked": True, "mentions": mentions})
    )
    scores = json.loads(jorl("evaluate", tmp_path / "gold", "--kb", kb).stdout)
    assert (scores["recognition"]["f1"], scores["linking"]["f1"]) == (1, 0.5)


@pytest.mark.parametrize("version", [1, 2])
def test_a_stored_base_opens(tmp_path, version):
    (tmp_path / "kb").write_bytes(
        gzip.decompress((FIXTURES / f"format-{version}/example.kb.gz").read_bytes())
    )
    result = EntityLinker.load(tmp_path / "kb").link(
        "Obama misses Mercury, the singer with the voice that led a rock band"
    )
    assert found(result) == [("Obama", "Barack Obama"), ("Mercury", "Freddie Mercury")]
