"""Which line of a table is its header, which column its text, and where its rows end."""

import pytest

from jorl import JorlError
from jorl._core.tables.lines import BadLine
from tests.support import read


def texts(items):
    return [str(x) if isinstance(x, BadLine) else x.text for x in items]


@pytest.mark.parametrize("name", ["a.csv", "posts"])
@pytest.mark.parametrize(
    "content",
    [
        "Message,Type\nFlood in Leeds,Text\nFire in Paris,Photo\n",
        "Message,Type\n\nFlood in Leeds,Text\n\nFire in Paris,Photo\n",
        "Type;Message;Source\nText;Flood in Leeds;User\nPhoto;Fire in Paris;Bot\n",
        ",Message,Type,Note\n0,Flood in Leeds,Text,seen by us\n1,Fire in Paris,Photo,not seen\n",
        "Message,Type\nFlood in Leeds,Comment\nFire in Paris,Text\n",
        "Tweets\nMessage,Type\nFlood in Leeds,Text\nFire in Paris,Photo\n",
        "Tweets,\nExported on Monday,\n,\nMessage,Type\nFlood in Leeds,Text\nFire in Paris,Photo\n",
        "Posts,2\ntext,id\nFlood in Leeds,1\nFire in Paris,2\n",
        "Source,Twitter\ntext,place\nFlood in Leeds,a\nFire in Paris,b\n",
        "Made on Monday, at noon, by us\nid,text\n1,Flood in Leeds\n2,Fire in Paris\n",
        "text, place\nFlood in Leeds, a\nFire in Paris, b\n",
        "stars,feedback_text\n1,Flood in Leeds\n2,Fire in Paris\n",
        "message,link_text\nFlood in Leeds,more\nFire in Paris,more\n",
        "```csv\nid,text\n1,Flood in Leeds\n2,Fire in Paris\n```\n",
    ],
)
def test_the_header_is_told_from_titles_and_rows(content, name):
    assert texts(read(content, name)) == ["Flood in Leeds", "Fire in Paris"]


@pytest.mark.parametrize("top", ["Message\n", "Tweets\ntext\n"])
def test_a_post_in_a_single_column_may_be_a_columns_name(top):
    lines = ["Flood in Leeds", "Text", "Thanks, great content", "Paris, France"]
    assert texts(read(top + "\n".join(lines), "a.csv")) == lines


@pytest.mark.parametrize(
    "lines",
    [
        ["Thanks, great content", "Paris, France", "Leeds, UK"],
        ["Thanks,great content", "Paris,France", "Leeds,UK"],
        ["Nice, post", "Paris, France", "Leeds, UK"],
        ["Flood in Leeds", "call; text", "Paris; France"],
        ["Flood in Leeds,Text", "Fire in Paris,Photo"][::-1],
    ],
)
def test_lines_with_commas_are_no_table(lines):
    assert texts(read("\n".join(lines))) == lines


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("title,link_text\nFlood in Leeds,more", "none of 'title', 'link_text' is"),
        ("Type\nText\nPhoto", "none of 'Type'"),
        ("id,alt_text\n1,a river", "none of"),
        ("headline,comments\nFlood in Leeds,3", "'headline', 'comments' could each be"),
        ("title,footer_text\nFlood in Leeds,more", "'title', 'footer_text' could each be"),
        ("Headline,Type\nFlood in Leeds,Text\nFire in Paris,Photo", "none of 'Headline', 'Type'"),
    ],
)
def test_a_doubtful_column_is_not_taken_for_the_text(content, message):
    with pytest.raises(JorlError, match=f"a.csv:1: {message}.*--text-field"):
        read(content, "a.csv")


@pytest.mark.parametrize("above", [0, 30])
@pytest.mark.parametrize(
    ("header", "row", "rows"),
    [
        ("id,text", "0,ok", '1,"Flood in Leeds\n2,Fire in Paris, France\n3,a nail of 5"'),
        ("text;id", "ok;0", '"Flood in Leeds;1\nFire in Paris;2\nhe said hi";3'),
        ("user,text,kind", "a,ok,b", 'ann,"Flood,x\nbob,Fire,y\ncy,hi",z'),
        ("id, text", "0, ok", '1, "Flood in Leeds\n2, Fire\n3, hi"'),
    ],
)
def test_a_quotation_mark_left_open_merges_no_rows(header, row, rows, above):
    *_, problem, last = texts(read("\n".join([header, *[row] * above, rows, row, ""]), "a.csv"))
    assert f"quotation marks; lines {above + 2} to {above + 4} are left out" in problem
    assert last == "ok"


@pytest.mark.parametrize("above", [0, 30])
@pytest.mark.parametrize(
    "text",
    [
        "Tour dates:\nParis, France\nLeeds, UK",
        "Homes flooded:\n2,000 in Leeds",
        "Closed:\nLeeds,York",
        "Steps\n1, leave Leeds\n2, go north",
    ],
)
def test_a_post_of_several_lines_may_hold_separators(text, above):
    content = "id,text\n" + "0,ok\n" * above + f'1,"{text}"\n2,ok\n'
    assert texts(read(content, "a.csv"))[above:] == [text, "ok"]


def test_a_line_break_with_no_quotation_marks_is_named():
    items = texts(read("id,text\n1,Flood in\nLeeds\n2\n", "a.csv"))
    assert items == ["Flood in", "a.csv:3: fewer cells than the header; quote each line break", ""]
