import csv
import json
import re
import subprocess

import pytest

from tests.support import jorl, json_lines

EXPORT = (
    "id;Tweet;lat;=note\n"
    '0012;"=cmd() snow in Oslo\nand in Lima";;+1 555\n'
    "13;nothing here;;\n"
    "14;Shelter open at Maple Grove Elementary School;;-4\n"
)


@pytest.fixture
def export(tmp_path):
    (tmp_path / "export.csv").write_text(EXPORT)
    return tmp_path / "export.csv"


def test_csv_has_a_row_a_mention_after_the_users_columns(export, tmp_path):
    done = jorl("link", export, "-o", tmp_path / "OUT.CSV")
    assert "Posts: 3; with a mention: 2; mentions: 3." in done.stderr
    oslo, lima, school = csv.DictReader((tmp_path / "OUT.CSV").open(newline=""))
    assert list(oslo)[:5] == ["id", "Tweet", "lat", "'=note", "mention"]
    assert (oslo["id"], oslo["Tweet"], oslo["'=note"]) == (
        "0012",
        "'=cmd() snow in Oslo\nand in Lima",
        "'+1 555",
    )
    assert (lima["place_name"], round(float(lima["jorl_lat"])), lima["lat"]) == ("Lima", -12, "")
    assert (school["'=note"], school["place_id"], school["alternatives"]) == ("-4", "", "")


def test_csv_keeps_a_column_that_only_the_last_post_has():
    posts = '{"text": "in Oslo"}\n{"text": "in Lima", "tag": 2}'
    rows = csv.DictReader(jorl("link", "--format", "csv", stdin=posts).stdout.splitlines())
    assert [(x["id"], x["tag"]) for x in rows] == [("1", ""), ("2", "2")]


def test_a_private_output_stays_private(export, tmp_path):
    (output := tmp_path / "out.csv").touch(0o600)
    jorl("link", export, "-o", output)
    assert output.stat().st_size and output.stat().st_mode & 0o777 == 0o600


def test_geojson_has_longitude_first(export):
    features = json.loads(jorl("link", export, "--format", "geojson").stdout)["features"]
    points = [x["geometry"] and list(map(round, x["geometry"]["coordinates"])) for x in features]
    assert points == [[11, 60], [-77, -12], None]
    assert json.loads(jorl("link", "--format", "geojson").stdout)["features"] == []


@pytest.mark.programs
def test_gdal_opens_the_geojson(export, tmp_path):
    jorl("link", export, "-o", tmp_path / "out.geojson")
    done = subprocess.run(
        ["ogrinfo", "-al", tmp_path / "out.geojson"], capture_output=True, text=True, check=True
    )
    assert "Feature Count: 3" in done.stdout and "POINT (10.7" in done.stdout and not done.stderr


def test_the_summary_counts_what_is_no_post():
    done = jorl("link", stdin='{"delete": {}}\n{"text": "hi", "author": "ann", "time": 1706695200}')
    assert (done.returncode, "not posts: 1 (notices)" in done.stderr) == (0, True)
    assert (
        json_lines(done.stdout)[0].items()
        >= {"author": "ann", "time": "2024-01-31T10:00:00Z"}.items()
    )


def test_entities_html_links_names_and_escapes_text(kb):
    page = jorl(
        "entities", "--kb", kb, "--format", "html", stdin="<img src=x> I met Barack Obama"
    ).stdout
    assert re.search(
        r'&lt;img src=x&gt; I met <a href="\S+/wiki/Barack_Obama"[^>]*><mark>Barack Obama<', page
    )


def test_a_long_text_is_written_once_and_the_report_shows_its_passages(tmp_path):
    text = "Snow in Oslo. " + "Nothing happened that day. " * 36_000 + "Rain in Lima and in Quito."
    (posts := tmp_path / "posts.jsonl").write_bytes(json.dumps({"id": "a", "text": text}).encode())
    for ending in ("csv", "geojson", "html"):
        jorl("link", posts, "-o", tmp_path / f"out.{ending}")
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    with (tmp_path / "out.csv").open(encoding="utf-8", newline="") as stream:
        rows = [(x["id"], x["text"], x["mention"]) for x in csv.DictReader(stream)]
    assert rows == [("a", text, "Oslo"), ("a", "", "Lima"), ("a", "", "Quito")]
    features = json.loads((tmp_path / "out.geojson").read_bytes())["features"]
    assert [x["properties"]["text"] for x in features] == [text, None, None]
    page = (tmp_path / "out.html").read_text(encoding="utf-8")
    assert "Rain in " in page and page.count("Nothing happened") < 30
