"""Links as MediaWiki reads them."""

import lzma

import pytest

from jorl._entities.base import Arrays, KnowledgeBase
from tests.entities.wikipedia.test_building import built, page, senses, tables
from tests.support import jorl

SITE = (
    "<siteinfo><base>https://en.wikipedia.org/wiki/Main_Page</base><namespaces>"
    '<namespace key="0"/><namespace key="100">Portal</namespace></namespaces></siteinfo>'
)


def wiki(folder, *pages):
    (folder / "dump").write_bytes(f"<mediawiki>{SITE}{''.join(pages)}</mediawiki>".encode())
    return built(folder / "dump")[0]


@pytest.mark.parametrize(
    ("target", "title"),
    [
        ("9:30 Club", "9:30 Club"),
        ("Re:Zero", "Re:Zero"),
        ("re:publica", "Re:publica"),
        ("Caf%C3%A9", "Café"),
        ("Caf&eacute;", "Café"),
        ("Cafe\u0301\u200e", "Café"),
        (":café", "Café"),
        (":en:Café", "Café"),
        ("w:Café", "Café"),
        ("Old%20Mill#History", "Old Mill"),
        ("100% Love", "100% Love"),
    ],
)
def test_a_link_reaches_its_article(tmp_path, target, title):
    linking = page("Essay", f"{{{{box|a=[[{target}|zorp]]}}}}")
    redirect = page("Quux", f"#REDIRECT [[{target}]]")
    arrays = wiki(tmp_path, page(title, "A page."), linking, redirect)
    assert senses(arrays, "zorp") == senses(arrays, "Quux") == [title]


@pytest.mark.parametrize(
    ("link", "name"), [("[[Lark]]ish", "Larkish"), ("[[Lark|sky]]lark", "skylark")]
)
def test_letters_after_a_link_belong_to_it(tmp_path, link, name):
    assert senses(wiki(tmp_path, page("Lark", "A bird."), page("Essay", link)), name) == ["Lark"]


def test_a_sample_makes_no_article_of_a_link_to_elsewhere(tmp_path):
    wanted = ["9:30 Club", "Alien: Covenant", *(f"Topic {x}" for x in range(12))]
    others = ["fr:Paris", "wikt:lark", "Portal: Birds", "user_talk: Ann", ":Category:Birds"]
    others += ["{{PAGENAME}} Hall", "#History", "A%7CB"]
    text = " ".join(f"[[{x}]]" for x in wanted + others)
    base = KnowledgeBase(wiki(tmp_path, page("Essay", text)))
    assert {base.article(x).id for x in range(len(base))} == {"Essay", *wanted}


def test_a_folders_tables_may_be_compressed_or_in_a_named_encoding(tmp_path):
    (tmp_path / "pages.csv").write_bytes("title,abstract\nОрёл,Город.\n".encode("cp1251"))
    anchors = "text\ttitle\tcount\nzorp\tОрёл\t3\n"
    (tmp_path / "anchors.tsv.xz").write_bytes(lzma.compress(anchors.encode("cp1251")))
    done = jorl("kb", "build", tmp_path, "--encoding", "cp1251", "-o", tmp_path / "kb")
    assert done.returncode == 0
    assert senses(Arrays.unpack(tmp_path / "kb", "kb"), "zorp") == ["Орёл"]


@pytest.mark.parametrize("table", ["pages.tsv", "links.tsv"])
def test_the_output_never_replaces_a_table(tmp_path, table):
    tables(tmp_path, pages=["Lark\tA bird."], links=["Lark\tLark"])
    before = (tmp_path / table).read_bytes()
    done = jorl("kb", "build", tmp_path, "-o", tmp_path / table)
    assert "would replace the input" in done.stderr
    assert (tmp_path / table).read_bytes() == before
