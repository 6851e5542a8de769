import bz2
import gzip
from xml.sax.saxutils import escape

import mwparserfromhell
import pytest

from jorl import JorlError
from jorl._entities.base import KnowledgeBase
from jorl._entities.wikipedia.building import Build
from jorl._entities.wikipedia.tables import COLUMNS
from tests.support import jorl


def built(source):
    build = Build(source)
    return build.run(source.parent), build


def tables(folder, **rows):
    for table, lines in rows.items():
        text = "\n".join(["\t".join(COLUMNS[table]), *lines])
        (folder / f"{table}.tsv").write_bytes(text.encode(errors="surrogateescape"))
    return folder


def senses(arrays, name):
    base = KnowledgeBase(arrays)
    found = base.phrases.matches([base.word_key(name)], 1)
    return [base.article(x.entity).id for *_, alias in found for x in base.name(alias).senses]


def page(title, text, extra="<ns>0</ns>"):
    revisions = (
        f"<revision><text>[[Old]]</text></revision><revision><text>{escape(text)}</text></revision>"
    )
    return f"<page><title>{title}</title>{extra}{revisions}</page>"


DUMP = (
    '<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/">'
    "<siteinfo><base>https://xx.example/wiki/Main</base></siteinfo>"
    + page("Old", "An old page.")
    + page(
        "Lark (bird)",
        "{{box|a=b}}The '''lark''' sings.<ref>x</ref> [[File:a.png|b]]\n==More==\nsecret",
    )
    + page(
        "Lark Ltd", "It makes [[lark_(bird)#Song|songbirds]], not [[Red link]]s. [[Category:Firms]]"
    )
    + page(
        "Essay",
        "[[Firm|Lark]] [[Lark Ltd|Lark]] " * 2 + "[[Lark (bird)|Lark]] [[Loop A|round]] [[Lark]]",
    )
    + page("Firm", "#REDIRECT [[Company]]")
    + page("Company", "", '<ns>0</ns><redirect title="Lark Ltd"/>')
    + page("Loop A", "#REDIRECT [[Loop B]]")
    + page("Loop B", "#REDIRECT [[Loop A]]")
    + page("Lark", "See [[Lark (bird)]]. {{Disambiguation}}")
    + page("List of larks", "[[Lark (bird)]]")
    + page("Talk:Lark", "[[Essay|Lark]]", "<ns>1</ns>")
    + "</mediawiki>"
).encode()


@pytest.mark.parametrize("pack", [bytes, bz2.compress, gzip.compress])
def test_a_dump(tmp_path, pack):
    (tmp_path / "dump").write_bytes(pack(DUMP))
    arrays, build = built(tmp_path / "dump")
    base = KnowledgeBase(arrays)
    assert [base.article(x).id for x in range(len(base))] == [
        "Essay",
        "Lark (bird)",
        "Lark Ltd",
        "Old",
    ]
    assert base.article(1).url == "https://xx.example/wiki/Lark_(bird)"
    assert senses(arrays, "Lark") == ["Lark Ltd", "Lark (bird)"]
    assert [senses(arrays, x) for x in ("songbirds", "firm", "round", "Red link")] == [
        ["Lark (bird)"],
        ["Lark Ltd"],
        [],
        [],
    ]
    assert [base.inlinks[x].tolist() for x in (1, 2, 3)] == [[0, 2], [0], []]
    assert build.skipped == {"outside the articles": 1}


def test_a_page_that_will_not_parse_is_counted_and_skipped(tmp_path, monkeypatch):
    parse = mwparserfromhell.parse

    def failing(text, **options):
        if text == "An old page.":
            raise RecursionError
        return parse(text, **options)

    monkeypatch.setattr(mwparserfromhell, "parse", failing)
    (tmp_path / "dump").write_bytes(DUMP)
    _, build = built(tmp_path / "dump")
    assert (build.counts["articles"], build.skipped["would not parse"], build.unparsed) == (
        3,
        1,
        ["Old"],
    )


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (DUMP[:-200], "after the page 'Lark' (unclosed token: line 3"),
        (bz2.compress(DUMP)[:-30], "is cut off"),
    ],
    ids=["xml", "bz2"],
)
def test_a_cut_off_dump_is_named_and_leaves_nothing(tmp_path, content, message):
    (tmp_path / "dump").write_bytes(content)
    done = jorl("kb", "build", tmp_path / "dump", "-o", tmp_path / "kb")
    assert (done.returncode, list(tmp_path.iterdir())) == (2, [tmp_path / "dump"])
    assert message in done.stderr


def test_tables_with_lower_case_redirects_copies_and_pages_that_are_no_answer(tmp_path):
    abstract = "A long account of a country. " * 8
    pages = [f"Utopia\t{abstract}", f"UT\t{abstract}", "Tea\tTea may refer to:", "List of isles\tx"]
    anchors = [
        "Utopia\tUtopia\t9",
        "nowhere\tNo Place\t2",
        "Tea\tTea\t5",
        "isles\tList of isles\t5",
    ]
    arrays, build = built(
        tables(tmp_path, pages=pages, anchors=anchors, redirects=["no_place\tUtopia"])
    )
    assert [senses(arrays, x) for x in ("nowhere", "UT", "Tea", "isles")] == [["Utopia"]] * 2 + [
        []
    ] * 2
    assert build.counts["articles"] == 1


@pytest.mark.parametrize(
    "anchors",
    [
        'text\ttitle\tcount\n"Al"\t"Al" Ward\t3\n',
        '"text"\t"title"\t"count"\n"Al"\t"""Al"" Ward"\t"3.0"\n',
        'Anchors\n\nText;Title;Count\r\nAl;"""Al"" Ward";3\r\n;;\r\n',
    ],
)
def test_a_table_as_a_spreadsheet_saves_it(tmp_path, anchors):
    (tmp_path / "anchors.tsv").write_text(anchors)
    arrays, _ = built(tables(tmp_path, pages=['"Al" Ward\tA singer.']))
    assert senses(arrays, "Al") == ['"Al" Ward']


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ({"anchors": ["a\tA\tmany"]}, "anchors.tsv:2: the count 'many'"),
        ({"links": ["A\tA", "A"]}, "links.tsv:3: expected source and target"),
        ({"pages": ["A\tb\tc"]}, "pages.tsv:2: more cells"),
        ({"pages": ["Caf\udc81\tb"]}, "pages.tsv:2: .*UTF-8"),
        ({"pages": []}, "holds no article"),
    ],
)
def test_a_malformed_table_is_named_with_its_line(tmp_path, rows, message):
    with pytest.raises(JorlError, match=message):
        built(tables(tmp_path, **{"pages": ["A\tb"]} | rows))
