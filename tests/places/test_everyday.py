"""The shipped model on people, teams, brands, works and plain words that are also towns."""

from dataclasses import replace

import pytest

from jorl import Linker


def names(linker, text):
    return [mention.text for mention in linker.link(text).mentions]


@pytest.mark.parametrize(
    ("no_place", "place", "name"),
    [
        ("Charlotte said it was fine", "a flight to Charlotte", "Charlotte"),
        ("Watford won 2-1 last night", "a flat in Watford", "Watford"),
        ("Everything Is On Sale Today", "a crash in Sale, Manchester", "Sale"),
        ("I got a perm yesterday", "snow in Perm, Russia", "Perm"),
        ("Preston scored twice against us", "the train to Preston is late", "Preston"),
    ],
)
def test_the_words_around_a_name_say_whether_it_is_the_town(linker, no_place, place, name):
    assert names(linker, no_place) == []
    assert name in names(linker, place)


@pytest.mark.parametrize(
    "text", ["Linkin Park is my favourite band", "our game is now on the App Store"]
)
def test_a_word_for_a_place_does_not_make_one(linker, text):
    assert names(linker, text) == []


def test_word_vectors_have_no_say_in_other_languages(default_model, linker):
    language = replace(default_model.language, vector_words=b"", semantics=b"")
    without = Linker(replace(default_model, language=language))
    for text, is_same in (("mañana llegamos a Sevilla", True), ("we reach Seville soon", False)):
        (first,), (second,) = (x.link(text).mentions for x in (linker, without))
        assert (first.confidence == second.confidence) == is_same


def test_a_table_of_the_wrong_length_is_refused(default_model):
    language = replace(default_model.language, semantics=default_model.language.semantics[:-9])
    with pytest.raises(ValueError, match="the words are malformed"):
        replace(default_model, language=language).finder()
