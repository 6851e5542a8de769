import csv
import json

from jorl import Linker
from tests.io.readers.sheets.support import PARIS_TEXAS, POSTS, row_of, saved
from tests.support import found, jorl


def test_the_output_scores_fully_and_its_corrections_are_learned(tmp_path):
    sheet, model = tmp_path / "places.csv", tmp_path / "model.jorl"
    jorl("link", "-", "-o", sheet, stdin="\n".join(map(json.dumps, POSTS)))
    done = jorl("evaluate", sheet)
    assert done.returncode == 0 and json.loads(done.stdout)["linking"]["f1"] == 1

    with sheet.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    row_of(rows, "Paris")["place_id"] = PARIS_TEXAS
    rows.remove(row_of(rows, "Milan"))
    sheet.write_bytes(saved(rows, "utf-8-sig", delimiter=";"))
    errors = jorl("evaluate", sheet, "--errors").stdout
    assert "wrong link: 1" in errors and "false place: 1" in errors

    done = jorl("train", "--labeled", sheet, "-o", model)
    assert done.returncode == 0 and "edited posts: 2 of 8" in done.stderr
    trained = Linker.load(model)
    assert found(trained.link(POSTS[0]["text"]))[0] == ("Paris", PARIS_TEXAS)
    assert [name for name, _ in found(trained.link(POSTS[1]["text"]))] == ["Zürich"]
