from itertools import pairwise

import pytest

from jorl import EntityLinker, Post
from jorl._core.errors import PostError
from jorl._core.labels import labeled_post
from jorl._core.post import MAX_PIECE_LENGTH, MAX_POST_LENGTH
from jorl._places.adaptation.sampling import sample
from jorl._places.pieces import as_short_posts, decode_in_pieces

FILLER = "The council met again and nothing was decided. " * 1000
PARIS_IN_TEXAS, BARE_PARIS = "She grew up in Paris, Texas. ", "The mayor of Paris resigned. "


class Recording:
    """A finder that keeps the texts that it was given."""

    def __init__(self, finder):
        self.finder, self.texts = finder, []

    def decode(self, text, near, allowed):
        self.texts.append(text)
        return self.finder.decode(text, near, allowed)


def states_of(result, name):
    return [x.link and x.link.admin1 for x in result.mentions if x.text == name]


def test_a_text_up_to_the_length_of_a_piece_is_decoded_whole(default_model):
    finder, text = Recording(default_model.finder()), FILLER[:MAX_PIECE_LENGTH]
    decode_in_pieces(finder, default_model.gazetteer, text, ())
    assert finder.texts == [text]


@pytest.mark.parametrize(
    "unit",
    [
        "We drove from Paris, Texas to New York City. ",
        "we drove from Paris, Texas to New York City and then ",
        "🔥👩‍👩‍👧Paris,Texas🔥🔥#NewYorkCity🔥",
        "Llegamos a Sa\u0303o Paulo desde Bogota\u0301, Colombia y luego ",
        "昨日は東京から大阪まで新幹線で行って",
        "Сильный снег идёт в Москве и в Нижнем Новгороде, а ",
    ],
)
def test_no_name_is_lost_or_changed_at_a_cut(default_model, unit):
    finder = default_model.finder()
    for shift in range(0, len(unit), 4):
        text = (unit * (26_000 // len(unit)))[shift:]
        whole = [x[:3] for x in finder.decode(text, ())]
        assert len(whole) >= 2 * (len(text) // len(unit))
        assert [x[:3] for x in decode_in_pieces(finder, default_model.gazetteer, text, ())] == whole


def test_a_settled_name_keeps_its_sense_before_and_after(linker):
    assert states_of(linker.link(BARE_PARIS + FILLER), "Paris") != ["Texas"]
    text = FILLER.join([BARE_PARIS, PARIS_IN_TEXAS, BARE_PARIS])
    assert states_of(linker.link(text), "Paris") == ["Texas"] * 3


def test_a_name_has_the_sense_that_it_was_last_given(linker):
    bare = "The mayor of Springfield resigned. "
    parts = ["I live in Springfield, Illinois. ", bare, "He is in Springfield, Missouri. ", bare]
    short = states_of(linker.link("".join(parts)), "Springfield")
    assert short == ["Illinois"] * 2 + ["Missouri"] * 2
    assert states_of(linker.link(FILLER.join(parts)), "Springfield") == short


def test_a_name_that_its_area_lacks_stays_unlinked(linker):
    parts = ["She grew up in Madrid, Tasmania. ", "The mayor of Madrid resigned. "]
    short = states_of(linker.link("".join(parts)), "Madrid")
    assert states_of(linker.link(FILLER.join(parts)), "Madrid") == short == [None, None]


def test_the_region_of_the_text_reaches_every_piece(linker):
    parts = ["Storms hit Eugene, Corvallis and Portland in Oregon. ", "The mayor of Albany spoke. "]
    assert states_of(linker.link(FILLER + parts[1]), "Albany") != ["Oregon"]
    assert states_of(linker.link(FILLER.join(parts)), "Albany") == ["Oregon"]


def test_the_language_reaches_a_piece_with_no_sign_of_it(default_model):
    finder = default_model.finder()
    text = "きのうはとても雨がふりました。" + "本日午後横浜市内全域大雨警報発表、" * 2000
    found = list(decode_in_pieces(finder, default_model.gazetteer, text, ()))
    assert len(found) == 2000 and [x[:3] for x in found] == [x[:3] for x in finder.decode(text, ())]


def test_options_hold_in_every_piece(linker):
    text = FILLER.join([BARE_PARIS] * 3)
    assert states_of(linker.link(text, within="US-TX"), "Paris") == ["Texas"] * 3
    assert states_of(linker.link(text, near=(33.66, -95.55)), "Paris") == ["Texas"] * 3


def test_the_work_is_in_proportion_to_the_length(default_model):
    gazetteer = default_model.gazetteer
    links = map(gazetteer.link, range(0, len(gazetteer), len(gazetteer) // 1500))
    text = "".join(f"in {x.name}, {x.country_name} " for x in links) * 3
    finder = Recording(default_model.finder())
    found = list(decode_in_pieces(finder, gazetteer, text, ()))
    assert max(map(len, finder.texts)) <= MAX_PIECE_LENGTH
    assert sum(map(len, finder.texts)) < 5 * len(text)
    assert len(found) > 4500 and all(a[1] <= b[0] for a, b in pairwise(found))


def test_the_limit(linker):
    text = (FILLER * 22)[: MAX_POST_LENGTH - 15] + ". Snow in Oslo."
    assert [(x.start, x.text) for x in linker.link(text).mentions] == [(len(text) - 5, "Oslo")]
    with pytest.raises(PostError, match="1,000,001 characters and the limit is 1,000,000"):
        linker.link(text + " ")


def test_a_long_text_is_context_and_can_be_geocoded(linker):
    assert states_of(linker.link(Post(BARE_PARIS, context=[PARIS_IN_TEXAS + FILLER])), "Paris") == [
        "Texas"
    ]
    assert linker.geocode(FILLER + "Glad to be back in Nairobi").mentions[0].text == "Nairobi"


def test_entities(kb):
    linker, sentence = EntityLinker.load(kb), "Obama flew to London. "
    expected = [(x.text, x.link) for x in linker.link(sentence).mentions]
    text = sentence + FILLER + sentence
    mentions = linker.link(text).mentions
    assert expected and [(text[x.start : x.end], x.link) for x in mentions] == expected * 2


def test_learning_takes_unlabeled_text_in_pieces_and_refuses_long_labeled_text():
    post = Post("".join(f"Item {'x' * (at % 97)} was read. " for at in range(999)), near=(1, 2))
    pieces = list(as_short_posts([post]))
    assert "".join(x.text for x in pieces) == post.text and {x.near for x in pieces} == {(1, 2)}
    sampled = sample([post])
    assert sampled.read == 1 and set(sampled.posts) == set(pieces) and len(pieces) > 1
    with pytest.raises(PostError, match="limit is 25,000; split it"):
        labeled_post({"text": post.text, "mentions": []})
