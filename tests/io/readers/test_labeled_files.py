import json

import pytest

from jorl._core.labels import NIL, LinkLabel, labeled_post
from jorl._io.readers.labeled_files import read_labeled
from tests.support import labeled

TEXT = "Ann flew to #New York today"


def read(tmp_path, content, name="labels", **options):
    lines = content if isinstance(content, str) else "\n".join(map(json.dumps, content))
    (tmp_path / name).write_text(lines, encoding="utf-8", newline="")
    return list(read_labeled(tmp_path / name, **options))


def spans(post):
    return [post.text[x.start : x.end] for x in post.labels if not x.ignore]


def unknown(post):
    return [post.text[x.start : x.end] for x in post.labels if x.ignore]


def studio_region(start, end, *labels):
    return {"start": start, "end": end, "text": TEXT[start:end], "labels": list(labels)}


def studio_annotation(*regions, **fields):
    return {"result": [{"type": "labels", "value": x} for x in regions], **fields}


REGIONS = [studio_region(0, 3, "PER"), studio_region(13, 21, "LOC")]


@pytest.mark.parametrize(
    "content",
    [
        [{"text": TEXT, "label": [[0, 3, "PER"], [12, 22, "LOC"]]}],
        [{"text": TEXT, "label": [[0.0, 3.0, "PER"], ["13", "21", "LOC"]]}],
        [{"data": TEXT, "labels": [[0, 3, "PER"], [13, 21, "SHOP"]]}],
        [
            {
                "text": TEXT,
                "entities": [
                    {"start_offset": a, "end_offset": b, "label": x}
                    for a, b, x in ((0, 3, "PER"), (13, 21, "LOC"))
                ],
            }
        ],
        [
            {
                "text": TEXT,
                "answer": "accept",
                "spans": [
                    {"start": 0, "end": 3, "label": "PERSON"},
                    {"start": 13, "end": 21, "label": "GPE"},
                ],
            }
        ],
        "Ann\tB-person\nflew\tO\nto\tO\n#New\tB-location\nYork\tI-location\ntoday\tO\n\t\n",
        "\ufeff-DOCSTART- -X- O\r\n\r\nAnn NNP I-PER\r\nflew V O\r\n"
        "to P O\r\n#New N I-LOC\r\nYork N I-LOC\r\ntoday N O",
        "# id = 1\nAnn U-PER\nflew O\nto O\n#New B-LOC\nYork L-LOC\ntoday O\n",
        [{"text": TEXT, "label": REGIONS}],
        [{"body": TEXT, "by": "ann", "ner": REGIONS, "annotation_id": 1}],
        json.dumps([{"data": {"text": TEXT}, "annotations": [studio_annotation(*REGIONS)]}]),
        [{"text": TEXT, "entities": [], "label": [[0, 3, "PER"], [13, 21, "LOC"]]}],
        [{"text": TEXT, "mentions": [], "label": [[0, 3, "PER"], [13, 21, "LOC"]]}],
        [{"text": TEXT, "entities": {"urls": []}, "label": [[0, 3, "PER"], [13, 21, "LOC"]]}],
        [{"text": TEXT, "label": [[0, 3, "PER"], [13, 21, "LOC"], [13, 21, "GPE"]]}],
        [
            {
                "text": TEXT,
                "entities": [
                    {"start": 0, "end": 3, "type": "PER"},
                    {"start": 13, "end": 21, "entity_group": "LOC"},
                ],
            }
        ],
    ],
    ids=range(16),
)
def test_exports_give_their_places_and_say_what_they_left_out(tmp_path, content):
    with pytest.warns(UserWarning, match=r"left out 1 spans of type (PER|person)"):
        (post,) = read(tmp_path, content)
    assert (post.text, spans(post)) == (TEXT, ["New York"])


@pytest.mark.filterwarnings("ignore:.*left out")
def test_place_types_choose_in_any_format(tmp_path):
    mentions = [{"start": 0, "end": 3, "type": "ORG"}, {"start": 13, "end": 21, "type": "LOC"}]
    content = [{"text": TEXT, "mentions": mentions}]
    assert spans(*read(tmp_path, content)) == ["Ann", "New York"]
    assert spans(*read(tmp_path, content, place_types=["org"])) == ["Ann"]


def test_conll_parts_posts_at_blank_lines_and_mentions_at_each_b(tmp_path):
    first, bad, last = read(tmp_path, "Oslo B-LOC\nBergen B-LOC\n\n\nno O\ntag\n\nhi O\n")
    assert (spans(first), bad.number, last.text) == (["Oslo", "Bergen"], 6, "hi")
    assert last.origin.endswith("labels:8")


def test_prodigy_linking_tasks(tmp_path):
    task = {
        "text": TEXT,
        "spans": [{"start": 13, "end": 21, "label": "ORG"}],
        "options": [],
        "answer": "accept",
    }
    tasks = [task | {"accept": [x]} for x in ("Q60", "NIL_otherLink", "NIL_ambiguous")]
    with pytest.warns(UserWarning, match="1 tasks that were not accepted"):
        posts = read(tmp_path, [*tasks, task | {"answer": "reject"}])
    assert [post.labels[1].link for post in posts] == [LinkLabel(ids=frozenset(["Q60"])), NIL, None]
    assert [(x.start, x.end) for x in posts[0].labels if x.ignore] == [(0, 13), (21, len(TEXT))]


@pytest.mark.parametrize(
    ("fields", "problem"),
    [
        ({"mentions": None}, '"mentions" list'),
        ({}, "doccano"),
        ({"mentions": [{"start": 2, "end": 99}]}, "does not fit"),
        ({"mentions": [{"start": 0.5, "end": 2}]}, "whole numbers"),
        ({"mentions": [{"start": 0, "end": 4}, {"start": 3, "end": 6}]}, "overlap"),
        ({"mentions": [{"start": 0, "end": 4, "link": {"lat": 1}}]}, "a link must"),
        ({"label": [[2, 99, "LOC"]]}, "does not fit"),
        ({"label": ["positive"]}, "not a span"),
        ({"spans": [{"start": 0, "end": 4, "text": "Oslo"}]}, "says 'Oslo', but is 'in O'"),
        ({"label": [[3, 7, "LOC"]], "entities": [[0, 2, "LOC"]]}, "hold different spans"),
        ({"spans": [{"start": 3, "end": 7, "class": "PER"}]}, 'has no "label"'),
        ({"mentions": [{"start": 3, "end": 7, "ignore": "false"}]}, "true or false"),
        ({"mentions": [{"start": 3, "end": 7, "link": {"ids": [1.5]}}]}, "whole number"),
        ({"mentions": [{"start": 3, "end": 7, "link": {"ids": [True]}}]}, "whole number"),
    ],
)
def test_a_bad_label_is_named_with_its_line(tmp_path, fields, problem):
    (bad,) = read(tmp_path, "\n" + json.dumps({"text": "in Oslo", **fields}))
    assert bad.number == 2 and problem in bad.problem


def test_a_post_survives_the_store():
    post = labeled("[a|x y] [b|] [c] [d|?]")
    assert labeled_post(json.loads(json.dumps(post.to_dict()))) == post


def doccano(text, *offsets):
    return {"text": text, "label": [[start, end, "LOC"] for start, end in offsets]}


FAMILY = "👨\u200d👩\u200d👧"


@pytest.mark.parametrize(
    ("before", "graphemes"), [("😀", 1), ("😀🌊😀", 3), ("🇬🇧🇫🇷", 2), (FAMILY, 1), ("👍🏽 ❤️", 3)]
)
@pytest.mark.parametrize("name", ["Leeds", "L.A.", "New York", "Москва"])
@pytest.mark.parametrize("after", ["", " today", ", UK"])
def test_offsets_are_read_in_the_unit_that_fits(tmp_path, before, graphemes, name, after):
    text = f"{before} Flooding near {name}{after}"
    lengths = (len(before), len(before.encode("utf-16-le")) // 2, graphemes)
    for length, offsets in zip(lengths, [(4, 9), (7, 12), (3, 8)], strict=True):
        start, other = length + len(" Flooding near "), doccano("😀👍🏽 Leeds", offsets)
        posts = read(tmp_path, [doccano(text, (start, start + len(name))), other])
        assert list(map(spans, posts)) == [[name], ["Leeds"]]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ([doccano("😀 Flood in Leeds today", (12, 17))], ["Leeds"]),
        ([doccano("😀 Flood in Leeds today", (11, 16))], ["Leeds"]),
        ([doccano("😀 Flood in Leeds today", (12, 18))], ["Leeds"]),
        ([doccano("😀 #LeedsFlood", (4, 9))], ["Leeds"]),
        # With no spaces to go by, a later post decides.
        ([doccano("😀今東京で洪水", (2, 4)), doccano("😀 in Oslo now", (5, 9))], ["東京", "Oslo"]),
        ([doccano("😀今東京で洪水", (3, 5)), doccano("😀 in Oslo now", (6, 10))], ["東京", "Oslo"]),
        # Labels that a script imported, beside ones made in the browser.
        ([doccano("😀 in Oslo now", (5, 9)), doccano("😀 in Oslo now", (6, 10))], ["Oslo", "Oslo"]),
        ([{"text": "😀今東京で", "label": [{"start": 3, "end": 5, "text": "東京"}]}], ["東京"]),
        ([{"text": "😀 in Oslo now", "mentions": [{"start": 6, "end": 10}]}], ["slo "]),
    ],
)
@pytest.mark.filterwarnings("error")
def test_the_post_and_its_file_show_the_unit(tmp_path, content, expected):
    assert [name for post in read(tmp_path, content) for name in spans(post)] == expected


def test_a_unit_that_nothing_shows_is_the_tools_own_with_a_warning(tmp_path):
    with pytest.warns(UserWarning, match="were read as UTF-16 units"):
        assert spans(*read(tmp_path, [doccano("😀今東京で洪水", (3, 5))])) == ["東京"]
    with pytest.warns(UserWarning, match="were read as code points"):
        task = {"text": "😀今東京で洪水", "spans": [{"start": 2, "end": 4, "label": "LOC"}]}
        assert spans(*read(tmp_path, [task])) == ["東京"]


ROWS = [("Flood", "O"), ("in", "O"), ("New", "B-LOC"), ("York", "I-LOC"), ("2", "O")]


@pytest.mark.parametrize(
    ("heading", "line"),
    [
        ("", "{n}\t{word}\t{tag}"),
        ("", "{n} {word} {tag}"),
        ("", "7\t{n}\t{word}\t{tag}"),
        ("", "news/a\tw{n}\t{word}\t{tag}"),
        ("", "{n}. {word} {tag}"),
        ("", "{word}\t{tag}\tO"),
        ("", "{word} {tag} NN"),
        ("", "{word} NN B-NP {tag}"),
        ("", "{word} NN\t{tag}"),
        ("", "{word} {tag} B-NP"),
        ("", "{word}\t{tag}\t0.98"),
        ("", "{tag}\t{word}"),
        ("", "{word}\t{plain}"),
        ("token\tner_tag\n", "{word}\t{tag}"),
        ("# text = plan B\n# id 7 O\n", "{word} {tag}"),
        ("# id 7\tdomain=en\n", "{word} _ _ {tag}"),
        ("#\tsource\t[2009]\n", "{n}\t{word}\t{tag}\tO"),
        ("# sent_id = 1\n", "{n}\t{word}\t{tag}\t-\t-"),
        ("# sent_id = 1\n", "{n}\t{word}\t_\tX\t_\t_\t0\tdep\t_\t{tag}"),
        ("1-2\tFloodin" + "\t_" * 8 + "\n", "{n}\t{word}\t_\tX\t_\t_\t0\tdep\t_\tA=b|NE={tag}"),
    ],
)
@pytest.mark.filterwarnings("error")
def test_conll_columns_are_found(tmp_path, heading, line):
    lines = (
        line.format(n=n, word=word, tag=tag, plain="O" if tag == "O" else "location-GPE")
        for n, (word, tag) in enumerate(ROWS, 1)
    )
    (post,) = read(tmp_path, heading + "\n".join(lines))
    assert (post.text, spans(post)) == ("Flood in New York 2", ["New York"])


@pytest.mark.parametrize(
    ("content", "text", "places"),
    [
        ("in\tO\nNew York\tB-LOC\n", "in New York", ["New York"]),
        ("in O\nNew\xa0York B-LOC\n", "in New\xa0York", ["New\xa0York"]),
        ("1\tO\n2\tO\n3\tO\ngo\tO\n", "1 2 3 go", []),
        ("M25 NNP B-LOC\nJ10 NN O\nA3 NNP B-LOC\nshut VB O\n", "M25 J10 A3 shut", ["M25", "A3"]),
        ("en:in\tO\nen:Oslo\tB-LOC\nen::\tO\n", "in Oslo :", ["Oslo"]),
        ("re:flood\tO\nOslo\tB-LOC\n", "re:flood Oslo", ["Oslo"]),
        ("I O\n# O\npark B-LOC\n", "I # park", ["park"]),
        ("in O\nNew LOC-B\nYork LOC-I\n", "in New York", ["New York"]),
        ("0\tin\tO\n1\tOslo\tB-LOC\tQ585\ta city\n2\tnow\tO\n", "in Oslo now", ["Oslo"]),
        (
            "1\tOslo" + "\t_" * 7 + "\tSpaceAfter=No|name=B-GPE_LOC\n2\t!" + "\t_" * 8,
            "Oslo!",
            ["Oslo"],
        ),
    ],
)
def test_conll_tokens_are_kept_whole(tmp_path, content, text, places):
    (post,) = read(tmp_path, content)
    assert (post.text, spans(post)) == (text, places)


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        ("Flood O\nin O\nNew York B-LOC\n", "part the columns with tabs"),
        ("1\tOslo\tOslo\tPROPN\t_\t_\t0\troot\t_\t_\n", "no column holds such tags"),
        ("in IN B-PP\nOslo NNP B-NP\n", "no column holds such tags"),
        ("1\t\tO\n2\t\tO\n3\t\tB-LOC\n", "no column holds words"),
        ("1 O\n2 B-LOC\n\n1 O\n", "no column holds words"),
        ("1 _ O\n2 _ O\n3 _ B-LOC\n", "no column holds words"),
    ],
)
def test_unclear_conll_is_refused(tmp_path, content, problem):
    (bad,) = read(tmp_path, content)
    assert problem in bad.problem


def test_of_two_columns_that_tag_places_the_first_is_read(tmp_path):
    with pytest.warns(UserWarning, match="columns 2 and 3 both tag places"):
        (post,) = read(tmp_path, "Oslo B-LOC B-LOC\nAirport I-LOC O\n")
    assert spans(post) == ["Oslo Airport"]


@pytest.mark.parametrize(
    ("types", "places", "ignored"),
    [
        ("LOC GPE FAC geo geo-loc location-park building-hotel City/town STREET_NAME", ["x"], []),
        ("HumanSettlement OtherLOC", ["x"], []),
        ("person-politician organization-education art-film other-god tim nat ANIM NORP", [], []),
        ("LOCderiv DISEASE COUNTRY_CODE other_place 3", [], ["x"]),
    ],
)
def test_only_a_known_type_is_a_place(tmp_path, recwarn, types, places, ignored):
    for type_ in types.split():
        for content in (f"x B-{type_}", [{"text": "x", "label": [[0, 1, type_]]}]):
            (post,) = read(tmp_path, content)
            assert (spans(post), unknown(post)) == (places, ignored), type_
            assert spans(*read(tmp_path, content, place_types=[type_])) == ["x"]
    assert any("--place-types" in str(x.message) for x in recwarn) == bool(ignored)


@pytest.mark.filterwarnings("ignore:.*--place-types")
def test_an_unknown_type_does_not_hide_a_place(tmp_path):
    (post,) = read(tmp_path, [{"text": TEXT, "label": [[0, 3, 7], [9, 21, 7], [13, 21, "LOC"]]}])
    assert (spans(post), unknown(post)) == (["New York"], ["Ann"])


def test_label_studio_gives_only_what_someone_labeled(tmp_path):
    right, wrong = studio_region(13, 21, "LOC"), studio_region(0, 3, "LOC")
    comment = {"start": 13, "end": 21, "text": ["the city"]}
    annotations = [
        [studio_annotation(wrong), studio_annotation(right, comment, {"choices": ["travel"]})],
        [studio_annotation(right, ground_truth=True), studio_annotation(wrong)],
        [studio_annotation()],
        [studio_annotation(was_cancelled=True)],
        [],
    ]
    task = {"data": {"tweet": TEXT}, "predictions": [studio_annotation(wrong)]}
    with pytest.warns(UserWarning, match="2 further annotations of a task, 2 tasks that were skip"):
        posts = read(tmp_path, [task | {"annotations": x} for x in annotations])
    assert list(map(spans, posts)) == [["New York"], ["New York"], []]


SPAN = {"start": 13, "end": 21, "label": "GPE"}


@pytest.mark.parametrize(
    ("task", "is_partial"),
    [
        ({"_view_id": "ner", "spans": [SPAN]}, True),
        ({"_view_id": "review", "view_id": "ner", "spans": [SPAN]}, True),
        ({"spans": [SPAN | {"score": 0.5}]}, True),
        ({"_view_id": "ner_manual", "spans": [SPAN | {"pattern": 1}]}, False),
        ({"_view_id": "blocks", "spans": [SPAN], "options": [], "accept": ["TRAVEL"]}, False),
    ],
)
def test_a_binary_task_says_nothing_of_the_rest_of_its_text(tmp_path, task, is_partial):
    (post,) = read(tmp_path, [{"text": TEXT, "answer": "accept", **task}])
    assert (spans(post), post.linked) == (["New York"], False)
    assert unknown(post) == ["Ann flew to #", " today"] * is_partial


@pytest.mark.parametrize(
    "task",
    [
        {"_view_id": "classification", "label": "TRAVEL"},
        {"_view_id": "choice", "options": [], "accept": ["TRAVEL"]},
        {"_view_id": "blocks", "user_input": "a trip"},
    ],
)
def test_a_task_about_the_whole_text_does_not_deny_its_places(tmp_path, task):
    with pytest.warns(UserWarning, match="1 tasks that were not about spans"):
        assert read(tmp_path, [{"text": TEXT, "answer": "accept", **task}]) == []


@pytest.mark.parametrize(
    ("link", "expected"),
    [
        ({"country": "fr"}, {"country": "FR"}),
        ({"ids": [12.0, 13]}, {"ids": ["12", "13"]}),
        ({"ids": 12}, {"ids": ["12"]}),
        ({"id": "geonames:12", "country": "NO"}, {"ids": ["geonames:12"]}),
        (
            {"lat": 1, "lon": 2, "within_km": 3, "country": "NO"},
            {"lat": 1, "lon": 2, "within_km": 3},
        ),
    ],
)
def test_links_are_read_as_meant(tmp_path, link, expected):
    mentions = [{"start": 0, "end": 4, "link": link}]
    (post,) = read(tmp_path, [{"id": 1.5, "text": "Oslo", "mentions": mentions}])
    assert post.labels[0].link.to_dict() == expected
