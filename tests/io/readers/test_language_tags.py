import pytest

from jorl import Post
from tests.support import read

BLUESKY = {"uri": "at://a", "record": {"text": "hi"}}
MASTODON = {"account": {"acct": "a"}, "content": "hi"}


def bluesky(tags):
    return BLUESKY | {"record": {"text": "hi", "langs": tags}}


@pytest.mark.parametrize(
    ("record", "tag"),
    [
        ({"id_str": "1", "text": "hi", "lang": "es", "user": {"lang": "en"}}, "es"),
        ({"text": "RT", "lang": "en", "retweeted_status": {"text": "hi", "lang": "in"}}, "in"),
        ({"data": [{"id": "1", "text": "hi", "lang": "ja"}]}, "ja"),
        ({"tweet": {"full_text": "hi", "lang": "ar", "entities": {}}}, "ar"),
        (MASTODON | {"language": "de"}, "de"),
        (MASTODON | {"language": None, "reblog": {"content": "hi", "language": "fr"}}, "fr"),
        ({"actor": "a", "object": {"content": "hi", "contentMap": {"nl": "hi"}}}, "nl"),
        (bluesky(["pt-BR"]), "pt-BR"),
        (bluesky(["pt", "en"]), None),
        (bluesky("p"), None),
        (bluesky([5]), None),
        ({"text": "hi", "language": "tr"}, "tr"),
        ({"text": "hi", "lang": {"code": "tr"}}, None),
        ({"text": "hi"}, None),
    ],
)
def test_the_tag_of_a_record(record, tag):
    assert [post.language for post in read([record])] == [tag]


def test_a_column_is_a_tag_and_is_still_passed_on():
    posts = read("text,Language\nhola,es\nhi,\n", "posts.csv")
    assert [(x.language, x.columns["Language"]) for x in posts] == [("es", "es"), (None, "")]


def test_the_tag_is_the_last_field_of_a_post():
    post = Post("hi", "1", None, (), "ann", None, {"a": "b"}, "es")
    assert (post.display_names, post.language) == ({"a": "b"}, "es")
