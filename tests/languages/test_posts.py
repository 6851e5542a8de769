"""The default model on posts in other languages than English. No language is named to it."""

import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from jorl import Linker, Post
from tests.support import ROOT, jorl, json_lines

MIXED_FILE = [
    ["Houston, US"],
    ["Oaxaca, MX", "Puebla, MX"],
    ["Santa Maria, BR"],
    ["Nîmes, FR", "Marseille, FR"],
    ["Passau, DE", "Geneva, CH"],
    ["Naples, IT", "Caserta, IT"],
    ["Rotterdam, NL", "The Hague, NL"],
    ["Bekasi, ID", "Bandung, ID"],
    ["Ankara, TR", "İzmir, TR"],
    ["Moscow, RU", "Nizhniy Novgorod, RU"],
    ["Cairo, EG", "Jeddah, SA"],
    ["Tokyo, JP", "Wajima, JP"],
    ["Kharkiv, UA"],
]


def pins(linker, text):
    return {x.text: x.link.country for x in linker.link(text).mentions if x.link}


def test_a_file_that_mixes_all_languages_needs_no_option():
    done = jorl("link", ROOT / "examples/languages.txt", "--format", "jsonl")
    assert [
        [f"{x['link']['name']}, {x['link']['country']}" for x in result["mentions"]]
        for result in json_lines(done.stdout)
    ] == MIXED_FILE


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Vuelo de Londres a Estados Unidos", {"Londres": "GB", "Estados Unidos": "US"}),
        ("Mañana llego a Ginebra en tren", {"Ginebra": "CH"}),
        ("Еду из Казани в Ростов-на-Дону", {"Казани": "RU", "Ростов-на-Дону": "RU"}),
        ("Пожар в Тверской области", {"Тверской области": "RU"}),
        ("Переговоры с Южной Кореей", {"Южной Кореей": "KR"}),
        ("سافرت للكويت وبغداد", {"للكويت": "KW", "وبغداد": "IQ"}),
        ("ankarada kar yağıyor", {"ankarada": "TR"}),
        ("Bu yaz Almanya'ya gidiyoruz", {"Almanya": "DE"}),
        ("Siamo partiti dall'Albania ieri sera", {"Albania": "AL"}),
        ("来週はロンドンから大阪府に帰ります", {"ロンドン": "GB", "大阪府": "JP"}),
        ("石川県 富山県 新潟県で地震", {"石川県": "JP", "富山県": "JP", "新潟県": "JP"}),
        ("【震度3】輪島市、珠洲市", {"輪島市": "JP", "珠洲市": "JP"}),
        ("@tanaka東京で地震がありました", {"東京": "JP"}),
        ("Hochwasser in Frankfurt (Oder)", {"Frankfurt (Oder)": "DE"}),
        ("Evacuations: Los Alamos, Santa Fe", {"Los Alamos": "US", "Santa Fe": "US"}),
        ("Schon wieder Regen #hochwasserpassau", {"passau": "DE"}),
        ("Αθήνα", {"Αθήνα": "GR"}),
        ("Un séisme secoue la Californie et Moscou", {"Californie": "US", "Moscou": "RU"}),
        ("Σεισμός στην Αθήνα σήμερα το πρωί", {"Αθήνα": "GR"}),
        ("北京今天下大雨了", {"北京": "CN"}),
        ("मुंबई में भारी बारिश", {"मुंबई": "IN"}),
        ("Explosions reported in Харків today", {"Харків": "UA"}),
        ("Huge flood in Houston. Mi familia está en Ginebra", {"Houston": "US", "Ginebra": "CH"}),
    ],
)
def test_names_as_each_language_writes_them(linker, text, expected):
    assert pins(linker, text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "no hay nada como una buena cena para estar contento",
        "Das Essen war gut, das Wetter schlecht und der Zug zu spät",
        "De beste huizen zijn best duur, echt waar",
        "Il y a du sens dans ces tours de magie, mon cher",
        "bu kadar güzel bir gün olamaz ya",
        "Владимир сказал, что мир и труд важнее",
        "صباح الخير يا جماعة، الحمد لله على كل حال",
        "田中さんと山口さんが明日会議に来ます",
        "Jag vill bara vara hemma och sova hela dagen",
        "Strong gales and a grenade of a headache",
    ],
)
def test_everyday_words_are_no_places(linker, text):
    assert linker.link(text).mentions == ()


def test_the_language_chooses_among_namesakes(linker):
    assert pins(linker, "Muita chuva em Santa Maria hoje") == {"Santa Maria": "BR"}
    assert pins(linker, "Heavy rain in Santa Maria today") == {"Santa Maria": "US"}


def test_a_named_area_outweighs_the_language(linker):
    assert pins(linker, "Muita chuva em Santa Maria, Califórnia")["Santa Maria"] == "US"


def test_a_ward_with_no_row_goes_to_its_own_city(linker):
    for result in (linker.link("大阪市北区で火事"), linker.geocode("大阪市北区")):
        assert [x.link.admin1 for x in result.mentions] == ["Osaka"]


def test_a_wrong_tag_does_not_hide_an_english_post(linker):
    assert linker.link(Post("Joplin tornado", language="es")).mentions


def test_a_division_word_chooses_the_row(linker):
    kinds = [
        linker.link(f"Muita chuva {where} de São Paulo").mentions[0].link.kind
        for where in ("no estado", "na cidade")
    ]
    assert kinds == ["state", "city"]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("🌧️👩‍👩‍👧 Снег в Москве", "Москве"),
        ("&quot;地震&quot; 𠮷田さんは東京にいる", "東京"),
        ("ﾛﾝﾄﾞﾝに行きます", "ﾛﾝﾄﾞﾝ"),
        ("أمطار في القَاهِرَة اليوم", "القَاهِرَة"),
        *[tuple(unicodedata.normalize("NFD", x) for x in ("Está lloviendo en Málaga", "Málaga"))],
        *[tuple(unicodedata.normalize("NFD", x) for x in ("ベルギーに行きます", "ベルギー"))],
    ],
)
def test_offsets_point_into_the_callers_string(linker, text, name):
    (mention,) = linker.link(text).mentions
    assert text[mention.start : mention.end] == name
    assert mention.link


PIECES = "в Москве 東京 都 の ー بال قاهرة d' Ankara 'da # _ ( ) . ・ 9 que เชียง \u0301"


@given(
    st.lists(st.sampled_from([*PIECES.split(), " ", "\n"]) | st.characters(), max_size=25).map(
        "".join
    )
)
def test_any_mixture_of_scripts_gives_ordered_mentions(linker, text):
    end = 0
    for mention in linker.link(text).mentions:
        assert end <= mention.start < mention.end <= len(text)
        end = mention.end


def test_a_post_does_not_depend_on_the_one_before(linker, default_model):
    posts = (ROOT / "examples/languages.txt").read_text(encoding="utf-8").splitlines()
    fresh = Linker(default_model)
    assert list(linker.link_many(posts)) == list(fresh.link_many(posts[::-1]))[::-1]
