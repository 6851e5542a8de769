"""From a spaCy pipeline's files to the table of what each word tends to name."""

import json

import msgpack
import numpy as np
import pytest

from jorl._core.labels import Label, LabeledPost
from jorl._kernel.core import hash_text
from recipes.places.semantics import SEMANTICS, semantics
from recipes.places.vectors import Vectors, read_vectors, string_key

LETTERS = "abcdefghijklmnopqrst"
# For each kind of word: its label's type, and the word beside it in posts.
KINDS = {
    "town": ("LOC", "rain"),
    "girl": ("PER", "says"),
    "band": ("ORG", "song"),
    "verb": (None, "says"),
}


def words_of(kind):
    return [f"{kind}{x}{y}" for x in LETTERS for y in LETTERS]


@pytest.fixture(scope="module")
def table():
    """Each kind's vectors lie around a point of its own. Its last word is in no post."""
    rng, rows, points, posts = np.random.default_rng(0), {}, [], []
    for word in ("rain", "says", "song"):
        rows[word] = len(points)
        points.append(rng.normal(size=16))
    for kind, (name_type, neighbour) in KINDS.items():
        centre = rng.normal(size=16)
        for word in words_of(kind):
            rows[word.title() if name_type else word] = len(points)
            points.append(centre + 0.2 * rng.normal(size=16))
        labels = (Label(0, 6, type=name_type),) if name_type else ()
        posts += (LabeledPost(f"{word} {neighbour}", labels) for word in words_of(kind)[:-1])
    hashes, records = semantics(Vectors(rows, np.array(points, "f4")), posts, seed=0)
    keys = np.frombuffer(hashes, "<u8").tolist()
    assert keys == sorted(keys)
    by_hash = dict(zip(keys, np.frombuffer(records, SEMANTICS), strict=True))
    return lambda word: by_hash[hash_text(word)]


@pytest.mark.parametrize(
    ("kind", "field"), [("town", "place"), ("girl", "person"), ("band", "organisation")]
)
def test_a_word_in_no_post_gets_the_type_of_the_words_near_it(table, kind, field):
    word = table(words_of(kind)[-1])
    others = {"place", "person", "organisation"} - {field}
    assert all(word[field] > word[other] + 2 for other in others)


def test_capitals_come_from_the_ranks_of_a_words_spellings(table):
    assert table("verbtt")["capitalised"] < table("towntt")["capitalised"]


def test_a_word_beside_places_has_a_higher_topic_than_one_beside_bands(table):
    assert table("rain")["topic"] > 0 > table("song")["topic"]


def test_no_cluster_mixes_kinds(table):
    clusters = [{int(table(word)["cluster"]) for word in words_of(kind)} for kind in KINDS]
    assert sum(map(len, clusters)) == len(set().union(*clusters))


def test_keys_are_spacys():
    assert string_key("coffee") == 3197928453018144401


def test_vectors_are_read_in_the_order_of_their_keys(tmp_path):
    vocab = tmp_path / "pipeline" / "vocab"
    vocab.mkdir(parents=True)
    rows = {"the": 1, "Saint-Étienne": 0}
    (vocab / "strings.json").write_text(json.dumps(sorted([*rows, "unused"])))
    (vocab / "key2row").write_bytes(msgpack.packb({string_key(x): y for x, y in rows.items()}))
    with (vocab / "vectors").open("wb") as stream:
        np.save(stream, np.eye(2, dtype="f4"))
    vectors = read_vectors(tmp_path)
    assert list(vectors.rows.items()) == list(rows.items())
    assert vectors.table[vectors.rows["the"]].tolist() == [0, 1]


def test_a_folder_with_no_pipeline_is_refused(tmp_path):
    with pytest.raises(SystemExit, match="must hold one spaCy pipeline"):
        read_vectors(tmp_path)
