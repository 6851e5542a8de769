import pytest
from hypothesis import given
from hypothesis import strategies as st

from jorl import Linker, Post
from tests.support import stored_model


def answer(linker, text, **options):
    mentions = linker.geocode(text, **options).mentions
    return next(((x.text, f"{x.link.name}/{x.link.country}") for x in mentions), None)


@pytest.mark.parametrize(
    ("text", "written", "place"),
    [
        ("Москва", "Москва", "Moscow/RU"),
        ("г. Казань, Россия", "Казань", "Kazan/RU"),
        ("Ростовская область", "Ростовская область", "Rostov/RU"),
        ("Ростовская обл.", "Ростовская обл", "Rostov/RU"),
        ("из Омска, живу в Москве", "Москве", "Moscow/RU"),
        ("ул. Московская 5, Омск", "Омск", "Omsk/RU"),
        ("القاهرة، مصر", "القاهرة", "Cairo/EG"),
        ("\u200fالقاهرة\u200f، مصر", "القاهرة", "Cairo/EG"),
        ("بالقاهرة", "بالقاهرة", "Cairo/EG"),
        ("東京都渋谷区", "渋谷区", "Shibuya/JP"),
        ("🗾埼玉県川口市", "川口市", "Kawaguchi/JP"),
        ("大阪", "大阪", "Osaka/JP"),
        ("日本 東京", "東京", "Tokyo/JP"),
        ("Londres, Inglaterra", "Londres", "London/GB"),
        ("Calle Toledo 5, Madrid", "Madrid", "Madrid/ES"),
        ("Genf", "Genf", "Geneva/CH"),
        ("München, Bayern", "München", "Munich/DE"),
        ("Estados Unidos", "Estados Unidos", "United States/US"),
        ("Kota Bandung, Jawa Barat", "Kota Bandung", "Bandung/ID"),
        ("İzmir, Türkiye", "İzmir", "İzmir/TR"),
        ("Ankara'da", "Ankara'da", "Ankara/TR"),
        ("Pará", "Pará", "Pará/BR"),
        ("Pekín", "Pekín", "Beijing/CN"),
        ("Харків", "Харків", "Kharkiv/UA"),
        ("北京", "北京", "Beijing/CN"),
        ("中国广东省深圳市", "深圳市", "Shenzhen/CN"),
        ("मुंबई", "मुंबई", "Mumbai/IN"),
        ("Eesti", "Eesti", "Estonia/EE"),
        # A translation leaves an English reading alone.
        ("Monaco", "Monaco", "Monaco/MC"),
        ("Colonia, NJ", "Colonia", "Colonia/US"),
        ("Florencia", "Florencia", "Florencia/CO"),
        ("Florencia, Italia", "Florencia", "Florence/IT"),
        ("Kent", "Kent", "Kent/GB"),
    ],
)
def test_places(linker, text, written, place):
    assert answer(linker, text) == (written, place)


@pytest.mark.parametrize(
    "text", ["en mi casa", "дома", "地球", "في قلبك", "überall", "夢の中", "باب", "كريم", "barış"]
)
def test_everyday_words_are_no_place(linker, text):
    assert answer(linker, text) is None


def test_a_named_language_puts_its_names_and_its_countries_first(linker):
    assert answer(linker, "Colonia", language="it")[1].endswith("/DE")
    assert answer(linker, Post("Monaco", language="it"))[1] == "Monaco/MC"
    assert answer(linker, "Santa Maria", language="pt")[1] == "Santa Maria/BR"
    assert answer(linker, Post("Santa Maria", language="pt"))[1] == "Santa Maria/BR"
    assert answer(linker, "Gales", language="en") is None


def test_a_model_with_no_lexicons():
    linker = Linker(stored_model("format-2/world.jorl.gz"))
    assert answer(linker, Post("Nepal 東京", language="ja"))[1] == "Nepal/NP"


@given(
    st.lists(
        st.sampled_from([*"東京都の市2 ،'’#・\u200f\u0301ｶﾞ", "Омск", "مصر", "&amp;", "l", "ß"])
    )
)
def test_offsets_hold_in_any_mix_of_scripts(linker, pieces):
    text = "".join(pieces)
    for mention in linker.geocode(text).mentions:
        assert mention.text and text[mention.start : mention.end] == mention.text
