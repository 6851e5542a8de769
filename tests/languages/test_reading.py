"""How posts are given their languages, and cut into words."""

import pytest


@pytest.fixture(scope="module")
def read(default_model):
    tokenizer, codes = default_model.tokenizer(), default_model.lexicons.codes
    return lambda text: [(text[a:b], codes[number]) for a, b, number in tokenizer.languages(text)]


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("en", "meet me at la jolla or los gatos for a taco"),
        ("en", "ok lah, see u at bukit timah later"),
        ("es", "no sé qué hacer con tanta lluvia"),
        ("pt", "não sei o que fazer com tanta chuva"),
        ("fr", "je ne sais pas quoi faire avec cette pluie"),
        ("de", "ich weiß nicht was ich bei dem regen machen soll"),
        ("it", "non so cosa fare con tutta questa pioggia"),
        ("nl", "ik weet niet wat ik met deze regen moet"),
        ("id", "aku tidak tahu harus bagaimana kalau hujan"),
        ("tr", "bu yağmurda ne yapacağımı bilmiyorum"),
        ("ru", "не знаю, что делать в такой дождь"),
        ("ar", "لا أعرف ماذا أفعل في هذا المطر"),
        ("ja", "この雨でどうすればいいかわからない"),
        ("ja", "東京都新宿区西新宿"),
        ("other", "не знаю, що робити в такий дощ"),
        ("other", "نمی‌دانم در این باران چه کار کنم"),
        ("other", "这么大的雨我不知道该怎么办"),
        ("other", "這麼大的雨我不知道該怎麼辦"),
        ("other", "nie wiem co robić w taki deszcz"),
    ],
)
def test_a_post_is_told_by_its_words(read, code, text):
    assert {language for _, language in read(text)} == {code}


def test_a_post_may_change_language(read):
    words = dict(read("We are all safe here. Estamos todos bien, gracias por preguntar"))
    assert (words["safe"], words["bien"]) == ("en", "es")


def test_a_brand_stays_in_the_language_around_it(read):
    assert dict(read("Купил новый Samsung вчера вечером"))["Samsung"] == "ru"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("岡山県真庭市で地震", "岡山県 真庭市 で 地震"),
        ("ロンドンオリンピックの年", "ロンドン オリンピック の 年"),
        ("c'est près d'Avignon", "c' est près d' Avignon"),
        ("bugün Ankara'da değilim", "bugün Ankara değilim"),
        ("qué miedo #sismoenoaxaca", "qué miedo sismo en oaxaca"),
    ],
)
def test_words_are_cut_by_their_languages_rules(read, text, words):
    assert [word for word, _ in read(text)] == words.split()
