from html.parser import HTMLParser

from jorl import Alternative, Article, Link, Mention, Result

MARKUP = '<img src="x">&amp;'


class Shown(HTMLParser):
    """The tags, the addresses and the text of what Jupyter would show."""

    def __init__(self, value):
        super().__init__()
        self.tags, self.addresses, self.text = [], [], ""
        self.feed(value._repr_html_().encode().decode())

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.addresses += [value for name, value in attributes if name == "href"]

    def handle_data(self, data):
        self.text += data


def test_a_result_shows_its_post_and_its_links(linker):
    result = linker.link("Snow in Bangor, Maine and at Maple Grove Elementary School")
    shown = Shown(result)
    assert shown.text.startswith(result.text)
    assert "Bangor, Penobscot County, Maine, United States" in shown.text
    assert "no link" in shown.text and shown.tags.count("mark") == 2 * len(result.mentions)
    assert result.mentions[0].link.id in Shown(result.mentions[0]).text


def test_text_stays_text():
    link = Link(MARKUP, MARKUP, MARKUP, None, 1, 2)
    mention = Mention(0, len(MARKUP), MARKUP, 1, link, (Alternative(link, 0),))
    shown = Shown(Result(None, f"{MARKUP} {MARKUP}\ud83d", (mention,)))
    assert "img" not in shown.tags and shown.text.count(MARKUP) == 9


def test_only_web_addresses_become_links():
    urls = ['https://example.org/"a', "javascript:void(0)", None]
    mentions = tuple(Mention(x, x + 1, "a", 1, Article("A", url)) for x, url in enumerate(urls))
    assert Shown(Result(None, "aaa", mentions)).addresses == urls[:1]


def test_no_mentions_and_an_error_are_said(linker):
    nothing, refused = linker.link_many(["so what", 5])
    assert Shown(nothing).text == "so whatNo mentions"
    assert Shown(refused).text == f"Not linked: {refused.error}"


def test_a_long_text_is_cut_short(linker):
    shown = Shown(linker.link("It snows in Oslo. " * 500))
    assert "… and 4,000 more characters" in shown.text and shown.text.endswith("… and 450 more")
