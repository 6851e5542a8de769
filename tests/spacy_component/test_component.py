"""Through the installed entry point: nothing here imports the component."""

import pickle
import subprocess
import sys

import pytest

from jorl import JorlError, Linker, PostError

pytestmark = pytest.mark.integrations

TEXTS = [
    "Flooding in Paris, Texas and along the Mississippi River",
    "",
    "🔥 #PrayForHouston, shelter open at Maple Grove Elementary School",
    "昨日は東京から大阪まで行きました",
    "nothing here",
]


@pytest.fixture(scope="module")
def spacy():
    import spacy

    return spacy


@pytest.fixture
def pipeline(spacy):
    def make(**config):
        nlp = spacy.blank("en")
        nlp.add_pipe("jorl", config=config)
        return nlp

    return make


@pytest.fixture
def cafes(tmp_path):
    path = tmp_path / "cafes.csv"
    path.write_text("id,name,lat,lon\nc1,Blue Heron Cafe,45.5,-122.6\n", encoding="utf-8")
    return path


def mentions(doc):
    return tuple(span._.jorl for span in doc.spans["jorl"])


def run(script, folder):
    (file := folder / "script.py").write_text(script, encoding="utf-8")
    return subprocess.run([sys.executable, file], check=True, stdout=subprocess.PIPE).stdout.split()


def test_spans_have_labels_ids_and_mentions(pipeline, linker):
    doc = pipeline()(TEXTS[0])
    expected = linker.link(TEXTS[0]).mentions
    assert [(x.text, x.label_) for x in doc.spans["jorl"]] == [
        ("Paris", "GPE"),
        ("Texas", "GPE"),
        ("Mississippi River", "LOC"),
    ]
    assert [x.kb_id_ for x in doc.spans["jorl"]] == [x.link.id for x in expected]
    assert mentions(doc) == expected
    assert doc.ents == () and doc[:1]._.jorl is None


def test_a_mention_inside_a_token_gets_that_token(pipeline):
    nlp = pipeline(annotate_ents=True)
    doc = nlp(TEXTS[2])
    houston, school = doc.spans["jorl"]
    assert (houston.text, houston._.jorl.text) == ("PrayForHouston", "Houston")
    assert (school.kb_id_, school._.jorl.link) == ("NIL", None)
    doc = nlp(TEXTS[3])
    assert [x.text for x in mentions(doc)] == ["東京", "大阪"]
    assert [x._.jorl.text for x in doc.ents] == ["東京"]


def test_places_replace_only_the_entities_that_they_overlap(pipeline):
    nlp = pipeline(annotate_ents=True)
    ruler = nlp.add_pipe("entity_ruler", first=True)
    ruler.add_patterns([{"label": "X", "pattern": x} for x in ("Ann", "in Oslo today")])
    ann, oslo = nlp("Ann saw snow in Oslo today").ents
    assert (ann.text, ann.label_, ann._.jorl) == ("Ann", "X", None)
    assert (oslo.text, oslo.label_, oslo.kb_id_) == ("Oslo", "GPE", oslo._.jorl.link.id)


def test_options(pipeline, linker):
    text = "The mayor of Paris flew to Springfield"
    for options in (
        {"near": (33.66, -95.55), "alternatives": 2},
        {"within": ["US-TX", "US-MO"], "language": "en"},
        {"min_confidence": 0.99},
    ):
        expected = linker.link(text, **options).mentions
        assert mentions(pipeline(**options)(text)) == expected != linker.link(text).mentions
    assert list(pipeline(spans_key="sc")(text).spans) == ["sc"]


def test_bad_settings_and_texts_name_their_cause(pipeline, spacy):
    with pytest.raises(PostError, match="between 0 and 1"):
        pipeline(min_confidence=2.0)
    with pytest.raises(JorlError, match=r"absent\.jorl"):
        pipeline(model="absent.jorl")("Oslo")
    nlp = pipeline()
    nlp.max_length = 2_000_000
    texts = ["a " * 500_001, "snow in Oslo"]
    with pytest.raises(PostError, match="limit is 1,000,000"):
        list(nlp.pipe(texts))
    nlp.set_error_handler(spacy.util.ignore_error)
    assert [doc.text for doc in nlp.pipe(texts)] == texts[1:]


def test_batches(pipeline, linker):
    docs = pipeline().pipe(TEXTS * 3, batch_size=4)
    assert list(map(mentions, docs)) == [x.mentions for x in linker.link_many(TEXTS * 3)]


@pytest.mark.parametrize("method", ["spawn", *["fork"] * (sys.platform == "linux")])
def test_processes(method, tmp_path):
    script = f"""
import multiprocessing, spacy
if __name__ == "__main__":
    multiprocessing.set_start_method({method!r})
    nlp = spacy.blank("en")
    nlp.add_pipe("jorl", config={{"within": "US"}})
    nlp("snow in Oslo")
    for doc in nlp.pipe(["rain in Houston", "fog in Denver"] * 2, n_process=2, batch_size=1):
        print(doc.spans["jorl"][0]._.jorl.link.admin1_code)
"""
    assert run(script, tmp_path) == [b"US-TX", b"US-CO"] * 2


def test_a_docbin_keeps_the_links(pipeline, spacy):
    docs = list(pipeline(alternatives=2, annotate_ents=True).pipe(TEXTS))
    stored = spacy.tokens.DocBin(docs=docs).to_bytes()
    read = list(spacy.tokens.DocBin().from_bytes(stored).get_docs(spacy.blank("en").vocab))
    assert list(map(mentions, read)) == list(map(mentions, docs))
    assert [x._.jorl for x in read[0].ents] == list(mentions(docs[0]))


def test_a_saved_pipeline_needs_none_of_its_files(pipeline, spacy, cafes, tmp_path):
    nlp = pipeline(gazetteers=[str(cafes)], near=[45.5, -122.6])
    nlp.to_disk(tmp_path / "saved")
    stored, pickled = nlp.to_bytes(), pickle.dumps(nlp)
    cafes.unlink()
    rebuilt = spacy.util.load_model_from_config(nlp.config).from_bytes(stored)
    for loaded in (spacy.load(tmp_path / "saved"), rebuilt, pickle.loads(pickled)):
        assert [x.link.id for x in mentions(loaded("lunch at Blue Heron Cafe"))] == ["c1"]


def test_rules_hold_and_are_saved_with_the_pipeline(pipeline, spacy, tmp_path):
    rules = tmp_path / "rules.csv"
    rules.write_text("text,id\nParis,geonames:4717560\nJordan,\n", encoding="utf-8")
    nlp = pipeline(rules=str(rules))
    nlp.to_disk(tmp_path / "saved")
    rules.unlink()
    for each in (nlp, spacy.load(tmp_path / "saved"), pickle.loads(pickle.dumps(nlp))):
        (mention,) = mentions(each("Flying from Jordan to Paris"))
        assert (mention.text, mention.link.admin1) == ("Paris", "Texas")


def test_only_a_linker_of_ones_own_is_saved(pipeline, spacy, cafes, tmp_path):
    nlp, saved = pipeline(), tmp_path / "saved"
    nlp.get_pipe("jorl").linker = Linker.load(gazetteers=cafes)
    nlp.to_disk(saved)
    assert mentions(spacy.load(saved)("lunch at Blue Heron Cafe"))[0].link.id == "c1"
    pipeline().to_disk(saved)
    assert list((saved / "jorl").iterdir()) == []
    assert mentions(spacy.load(saved)("snow in Oslo"))[0].link.name == "Oslo"


def test_linking_does_not_import_spacy(tmp_path):
    script = "import sys, jorl; jorl.Linker.load().link('Oslo'); print('spacy' in sys.modules)"
    assert run(script, tmp_path) == [b"False"]


def test_a_documents_location_outlasts_a_docbin(spacy, pipeline, linker):
    nlp, options = pipeline(locate=True, max_radius=50), {"locate": True, "max_radius": 50}
    stored = spacy.tokens.DocBin(docs=nlp.pipe(TEXTS)).to_bytes()
    found = [x._.location for x in spacy.tokens.DocBin().from_bytes(stored).get_docs(nlp.vocab)]
    assert found == [x.location for x in linker.link_many(TEXTS, **options)] and any(found)
