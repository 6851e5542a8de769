"""Which line of a table is its header, which column its text, and where its rows end."""

import csv
import io
import json

import pytest

from jorl import JorlError
from jorl._core.tables.lines import BadLine
from tests.support import jorl, read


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
        "Post,,Author\nid,text,name\n1,Flood in Leeds,a\n2,Fire in Paris,b\n",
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
        ["Leeds,UK", "Paris,France"],
        ["Time, please", "Paris, France"],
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
        ("Thanks, great content\nParis, France", "this may be a header or a post"),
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
        ("id,text,user", "0,ok,a", '1,"Flood,ann\n2,Fire,bob\n3,hi,cy"'),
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


@pytest.mark.parametrize("above", [0, 30])
@pytest.mark.parametrize(
    ("header", "row", "text"),
    [
        ("user,text,lang", 'ann,"{}",en', "Hi, all\nLeeds is wet"),
        ("id,user,text,date,likes", 'a1,ann,"{}",2024-01-05,3', "Hi, all\nLeeds is wet"),
        ("id,text", '1,"{}"', "Hi, all\n2,500 homes flooded"),
        ("text", '"{}"', "Leeds,UK\nParis,France"),
    ],
)
def test_a_posts_lines_are_not_taken_for_rows(header, row, text, above):
    content = "\n".join([header, *[row.format("ok")] * above, row.format(text), ""])
    assert texts(read(content, "a.csv")) == ["ok"] * above + [text]


@pytest.mark.parametrize("header", ["title,link_text", "id;note", '"Headline","Type"'])
def test_a_table_with_no_text_column_is_not_read_as_lines_of_text(header):
    row = "1;Flood in Leeds" if ";" in header else "Flood in Leeds,more"
    with pytest.raises(JorlError, match=r":1: none of .*--text-field"):
        read(f"{header}\n{row}\n")


@pytest.mark.parametrize(
    ("cell", "near"), [("24/7", None), ("10,000", None), ("47.1, 9.5", (47.1, 9.5))]
)
def test_two_whole_numbers_in_a_location_are_no_point(cell, near):
    assert [post.near for post in read(f'text,location\nhi,"{cell}"\n', "a.csv")] == [near]


@pytest.mark.parametrize("name", ["a.csv", "standard input"])
@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("Message,Type\nwow,Text\nhi,Shared link\n", ["wow", "hi"]),
        (",Tweet\n0,message\n1,Flood in Leeds\n", ["message", "Flood in Leeds"]),
        ("Original Text,Stars\nFlood in Leeds,1\n", ["Flood in Leeds"]),
        ("id,original text\n1,Flood in Leeds\n", ["Flood in Leeds"]),
        ("Post,,Sender\nid,text,user\n1,Flood in Leeds,ann\n", ["Flood in Leeds"]),
    ],
)
def test_the_header_holds_whatever_the_first_post_says(content, expected, name):
    assert texts(read(content, name)) == expected


@pytest.mark.parametrize("other", ["7", "Leeds", ""])
@pytest.mark.parametrize("text", ["Flood in Leeds,York\nStay at home", "Dear all,\nstay at home"])
def test_a_comma_with_no_space_starts_no_cell(text, other):
    assert texts(read(f'text,other\n"{text}",{other}\n', "a.csv")) == [text]


def test_a_line_break_with_no_quotation_marks_is_named():
    items = texts(read("id,text\n1,Flood in\nLeeds\n2\n", "a.csv"))
    assert items == ["Flood in", "a.csv:3: fewer cells than the header; quote each line break", ""]


def test_a_row_is_not_the_header_of_a_place_column():
    done = jorl("geocode", "--id-field", "Name", stdin="Name,Type\nLeeds,City\nEly,Market\n")
    assert done.returncode == 2 and "none of 'Name', 'Type' is" in done.stderr


@pytest.mark.parametrize("name", ["a.csv", "posts"])
@pytest.mark.parametrize(
    ("content", "text"),
    [
        ("id,title,selftext,link_flair_text\na,Leeds,and York,News\n", "Leeds\n\nand York"),
        ("id,title,subreddit,url\na,Flood in Leeds,news,x\n", "Flood in Leeds"),
        ("date,content,renderedContent\n2024-01-05,Leeds,Lee…\n", "Leeds"),
    ],
)
def test_a_platforms_table_needs_no_option(content, text, name):
    assert texts(read(content, name)) == [text]


TWARC = {
    **{"id": "1", "author.username": "ann", "created_at": "2022-05-03T10:00:00.000Z"},
    **{"text": 'Tour "dates":\nGlasgow 😀', "note_tweet.text": ""},
    **{"geo.coordinates.coordinates": "", "geo.geo.bbox": ""},
}


@pytest.mark.parametrize("escape", [json.dumps, lambda cell: cell.replace("\n", "\\n")])
@pytest.mark.parametrize(
    ("cells", "text", "near"),
    [
        ({}, TWARC["text"], None),
        ({"text": '"Leeds"'}, '"Leeds"', None),
        ({"note_tweet.text": "All\nof it"}, "All\nof it", None),
        ({"geo.geo.bbox": [-4, 55, -3, 56]}, TWARC["text"], (55.5, -3.5)),
        (
            {"geo.coordinates.coordinates": [-4, 55], "geo.geo.bbox": [-4, 55, -3, 56]},
            TWARC["text"],
            (55, -4),
        ),
    ],
)
def test_twarc_csv_is_unescaped(escape, cells, text, near):
    row = [
        x and (escape if isinstance(x, str) else json.dumps)(x) for x in (TWARC | cells).values()
    ]
    csv.writer(file := io.StringIO()).writerows([TWARC, *[row] * 30])
    posts = read(file.getvalue(), "a.csv")
    assert {(x.id, x.text, x.near, x.author) for x in posts} == {("1", text, near, "ann")}
    assert posts[-1].time == "2022-05-03T10:00:00Z" and text in posts[-1].columns.values()


def test_a_backslash_in_any_other_table_is_text():
    assert texts(read("text,author_id\nC:\\new,1\n", "a.csv")) == ["C:\\new"]
