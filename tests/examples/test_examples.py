import csv
import os
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest
from pyarrow.parquet import read_table

from tests.support import ROOT, TOWN, jorl, town_model

EXAMPLES = ROOT / "examples"
FILES = 12
MORE_POSTS = [
    ("", "", ""),
    ("roads closed in Portland", "44.8", "-68.8"),
    ('so "wet" today,\nFlooding in Paris and at VivoCity', "", ""),
]


def run(example, *arguments, **variables):
    path = os.pathsep.join(map(str, [ROOT, *variables.pop("path", ())]))
    done = subprocess.run(
        [sys.executable, EXAMPLES / example, *arguments],
        env=os.environ | variables | {"PYTHONPATH": path},
        capture_output=True,
        encoding="utf-8",
        cwd=ROOT,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def code_blocks():
    return re.findall(r"```\w*\n(.*?)```", (ROOT / "docs/frames.md").read_text("utf-8"), re.DOTALL)


def lines(text):
    return [line.rstrip() for line in text.splitlines() if line.strip()]


def test_five_lines_count_posts_by_county():
    code, output = code_blocks()[:2]
    assert lines((EXAMPLES / "counties.py").read_text())[1:] == lines(code)
    assert len(lines(code)) == 5 and "Harris County" in output
    assert lines(run("counties.py")) == lines(output)


@pytest.mark.parametrize("engine", ["spark", "dask"])
def test_the_docs_show_the_recipe_that_is_run(engine):
    (recipe,) = (code for code in code_blocks() if code.startswith(f"def link_in_{engine}"))
    assert recipe in (EXAMPLES / f"on_{engine}.py").read_text()


@pytest.fixture
def parts(tmp_path):
    """Many more files than workers. The last has no mention."""
    with (EXAMPLES / "export.csv").open(encoding="utf-8") as export:
        posts = [(row["text"], "", "") for row in csv.DictReader(export)] + MORE_POSTS
    paths = [tmp_path / f"part-{number}.csv" for number in range(FILES)]
    for path in paths:
        rows = posts * 50 if path != paths[-1] else [("so what", "", "")]
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file, lineterminator="\n").writerows(
                [("id", "text", "lat", "lon")]
                + [(f"{path.stem}-{at}", *row) for at, row in enumerate(rows)]
            )
    return paths


@pytest.mark.integrations
@pytest.mark.parametrize("has_own_model", [False, True])
@pytest.mark.parametrize("engine", ["spark", "dask"])
def test_two_workers_load_once_and_answer_as_the_command(tmp_path, parts, engine, has_own_model):
    model = [tmp_path / "town.jorl"] * has_own_model
    for path in model:
        town_model().save(path)
    done = jorl("link", *parts, *(["--gazetteer", TOWN] * has_own_model), "--format", "csv")
    header, *expected = csv.reader(done.stdout.splitlines(keepends=True))
    (events := tmp_path / "events").mkdir()

    run(
        f"on_{engine}.py",
        *(tmp_path / "part-*.csv", tmp_path / "out", *model),
        path=[Path(__file__).with_name("watched")],
        EVENTS=str(events),
        PYSPARK_SUBMIT_ARGS=f"--conf spark.sql.files.minPartitionNum={FILES} pyspark-shell",
    )

    table = read_table(tmp_path / "out")
    rows = [["" if x is None else str(x) for x in row.values()] for row in table.to_pylist()]
    assert table.column_names == header and sorted(rows) == sorted(expected)
    assert any(table["place_id"].to_pylist()) and not any(path.exists() for path in model)
    logs = [Counter(log.read_text().split()) for log in events.iterdir()]
    workers = [log for log in logs if not log["driver"]]
    assert [log["load"] for log in workers] == [1, 1]
    assert sum(log["link"] for log in workers) >= FILES - 1


LONG_TEXT_IN_SPARK = """
from on_spark import Linker, SparkSession, link_in_spark

local = {"spark.driver.host": "127.0.0.1", "spark.ui.enabled": "false"}
with SparkSession.builder.master("local[1]").config(map=local).getOrCreate() as spark:
    posts = spark.sql("select concat('Floods in Oslo and in Lima.', repeat(' So.', 7000)) text")
    assert not posts.schema["text"].nullable
    print([(x.mention, x.text is None) for x in link_in_spark(posts, Linker.load()).collect()])
"""


@pytest.mark.integrations
def test_spark_takes_a_long_text_from_a_column_with_no_nulls(tmp_path):
    (script := tmp_path / "long.py").write_text(LONG_TEXT_IN_SPARK)
    local = {"PYSPARK_PYTHON": sys.executable, "SPARK_LOCAL_IP": "127.0.0.1"}
    assert run(script, path=[EXAMPLES], **local).strip() == "[('Oslo', False), ('Lima', True)]"


LOCATING = {
    "spark": """
from on_spark import Linker, SparkSession, link_in_spark

local = {"spark.driver.host": "127.0.0.1", "spark.ui.enabled": "false"}
with SparkSession.builder.master("local[1]").config(map=local).getOrCreate() as spark:
    posts = spark.createDataFrame([["so what"], ["Floods in Oslo"]], ["text"])
    print([x.start for x in link_in_spark(posts, Linker.load(), locate=True).collect()])
""",
    "dask": """
from on_dask import Linker, dd, link_in_dask

posts = dd.from_dict({"text": ["so what", "Floods in Oslo"]}, npartitions=2)
starts = link_in_dask(posts, Linker.load(), locate=True).compute()["start"]
print(starts.to_numpy(object, na_value=None).tolist())
""",
}


@pytest.mark.integrations
@pytest.mark.parametrize("engine", LOCATING)
def test_the_recipes_take_locate(tmp_path, engine):
    (script := tmp_path / "locating.py").write_text(LOCATING[engine])
    local = {"PYSPARK_PYTHON": sys.executable, "SPARK_LOCAL_IP": "127.0.0.1"}
    assert run(script, path=[EXAMPLES], **local).strip() == "[None, 10]"
