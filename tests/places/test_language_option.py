"""The `language` option, and the tag that a post comes with."""

import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from jorl import Linker, Post, PostError
from jorl._io.writers.explanation import explanation
from jorl._places.finders import Finders
from jorl._places.scope import Scope
from jorl._service.api import Api
from jorl._service.versions import Loaded
from tests.support import jorl, json_lines, stored_model

POSTS = [
    {"text": "Colonia", "lang": "es"},
    {"text": "Colonia"},
    {"text": "Genf", "language": "de-CH"},
    {"text": "Genf"},
    {"text": "flooding in Houston", "lang": "ja"},
]


class Recorder:
    """Stands before a linker's decoder, and notes how each text was read."""

    def __init__(self, model):
        self._decoder, self._expected, self.reads = model.finder(), None, []
        vars(model)["finders"] = Finders(lambda: self)

    def expect(self, *expected):
        self._expected = expected
        self._decoder.expect(*expected)

    def decode(self, text, *others):
        self.reads.append((text, *self._expected))
        return self._decoder.decode(text, *others)


def countries(result):
    return [mention.link.country for mention in result.mentions if mention.link]


def test_the_option_overrides_detection_and_the_tag(linker):
    text = "lluvias fuertes en Gales"
    assert countries(linker.link(text, language="es")) == ["GB"]
    assert countries(linker.link(Post(text, language="en"), language="Spanish")) == ["GB"]
    assert "GB" not in countries(linker.link(Post(text, language="es"), language="en"))


def test_nothing_leaks_to_the_next_post_or_to_the_context(default_model):
    model = replace(default_model)
    recorder, linker, spanish = Recorder(model), Linker(model), model.lexicons.number_of("es")
    linker.link("a", language="es")
    linker.link(Post("c", context=["b"]), language="es")
    linker.link(Post("d", language="es-MX"))
    linker.link("e")
    assert recorder.reads == [
        ("a", spanish, True),
        ("b", -1, False),
        ("c", spanish, True),
        ("d", spanish, False),
        ("e", -1, False),
    ]


def test_a_post_is_the_same_alone_in_a_batch_in_threads_and_through_the_api(default_model, linker):
    alone = [Linker(default_model).link(post).to_dict() for post in POSTS]
    assert [x.to_dict() for x in linker.link_many(POSTS)] == alone
    with ThreadPoolExecutor(4) as pool:
        assert [x.to_dict() for x in pool.map(linker.link, POSTS * 50)] == alone * 50
    api = Api(lambda: Loaded(version="1", linker=linker), lambda: None)

    def call(**request):
        reply = api.respond("POST", "/link", json.dumps(request).encode())
        return reply.status, json.loads(reply.body)

    assert call(posts=POSTS)[1]["results"] == alone
    assert call(**POSTS[0])[1]["mentions"] == alone[0]["mentions"]
    assert call(text="rain in Genf", language="de")[1]["mentions"][0]["link"]["country"] == "CH"
    assert [call(posts=[], language=x)[0] for x in ("xx", 5, "uk")] == [400, 400, 200]


@pytest.mark.parametrize("tag", ["", "und", "zxx", "qme", "x" * 999, 5, ["es"], {}])
def test_an_unknown_tag_is_ignored(linker, tag):
    text = "flooding in Houston"
    expected = linker.link(text)
    assert linker.link(Post(text, language=tag)) == expected
    assert list(linker.link_many([{"text": text, "lang": tag}])) == [expected]


def test_an_unknown_code_is_refused_before_any_post_is_read(linker):
    for call in (linker.link, linker.geocode, lambda _, **x: linker.link_many(iter(()), **x)):
        with pytest.raises(PostError, match=r"'klingon' is none of en, .*\bes\b"):
            call("", language="klingon")
        with pytest.raises(PostError, match="must be a code"):
            call("", language=5)


def test_an_older_model_reads_only_english():
    linker = Linker(stored_model("format-2/world.jorl.gz"))
    expected = linker.link("flooding in Nepal")
    assert linker.link("flooding in Nepal", language="en-GB") == expected
    assert linker.link(Post("flooding in Nepal", language="es")) == expected
    with pytest.raises(PostError, match="reads only English"):
        linker.link("hola", language="es")


@pytest.mark.parametrize("command", ["link", "geocode"])
def test_the_commands(command):
    done = jorl(command, "--language", "de", "--text", "in Genf")
    assert json_lines(done.stdout)[0]["mentions"][0]["link"]["country"] == "CH"
    done = jorl(command, "--language", "xx", stdin="Genf\n")
    assert (done.returncode, done.stdout) == (2, "") and "'xx' is none of" in done.stderr


def test_explain_names_the_languages_and_the_words_as_written(default_model):
    def explained(text, language=None, model=default_model):
        return explanation(model, text, None, 999, language)

    russian = explained("Сильный пожар в Москве сегодня")
    assert "\nRead as Russian.\n" in russian and 'word before "в"' in russian
    # Both are glossed "in".
    assert 'word before "dentro"' not in explained("lluvia en Sevilla y dentro de casa")
    assert "Read as English and Japanese." in explained("the quake was felt here. 東京で地震")
    assert "Read as" not in explained("flooding in Nepal")
    assert "Read as English." in explained("flooding in Nepal", "en")
    assert "Read as" not in explained("в Москве", model=replace(default_model, lexicons=None))


@pytest.mark.parametrize(
    ("name", "english"),
    [
        ("Москва", "geonames:524901"),
        ("Deutschland", "DE"),
        ("Gales", "GB-WLS"),
        ("Londres, Inglaterra", "London, England"),
        ("طرابلس، لبنان", "Tripoli, Lebanon"),
        ("Florencia, Italia", "Florence, Italy"),
        ("Monaco", "MC"),
        ("Tunis", "geonames:2464470"),
    ],
)
def test_near_and_within_take_names_in_other_languages(default_model, name, english):
    scope = Scope(default_model.gazetteer)
    assert scope.point(name) == scope.point(english)
    assert scope.mask(name) == scope.mask(english)
