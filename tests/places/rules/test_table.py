import pytest

from jorl import JorlError
from jorl._places.rules import table
from jorl._places.rules.rule import UNLISTED, Rule
from jorl._places.rules.table import read_rules, write_rules
from tests.support import jorl, json_lines, workbook

PARIS_TEXAS = "geonames:4717560"
CLEAN = f"text,id\nParís,{PARIS_TEXAS}\nJordan,\n"
RULES = (Rule("París", PARIS_TEXAS), Rule("Jordan", None))


@pytest.fixture
def read(tmp_path, default_model):
    def read(content):
        (tmp_path / "rules").write_bytes(content.encode() if isinstance(content, str) else content)
        return read_rules(tmp_path / "rules", default_model.gazetteer)

    return read


@pytest.mark.filterwarnings("ignore:.*Windows-1252")
@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace(",", ";").replace("\n", "\r\n\r\n").encode("utf-8-sig"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.encode("cp1252"),
        "Our fixes, March\n\n" + CLEAN.replace("text,id", " Text , ID "),
        CLEAN.removeprefix("text,id\n"),
        CLEAN + CLEAN,
        CLEAN.replace("Jordan,", "Jordan"),
        CLEAN.replace("Jordan,", "Jordan,NA"),
        CLEAN.replace("geonames", "GeoNames"),
        CLEAN.replace(PARIS_TEXAS, "4717560.0"),
        f"id,why,text\n{PARIS_TEXAS},our town,París\n,,Jordan\n",
        f"id,text,mention,place_id\n1,in París,París,{PARIS_TEXAS}\n2,hi Jordan,Jordan,\n",
        workbook(Rules=[["text", "id"], ["París", 4717560], ["Jordan", None]]),
    ],
    ids=range(14),
)
def test_a_file_as_people_save_it(read, content):
    assert read(content) == RULES


def test_a_file_may_have_no_rules_yet(read):
    assert read("text,id\n") == ()
    with pytest.warns(UserWarning, match="is empty"):
        assert read("\n") == ()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("text,id\nParis,geonames:0\n", "rules:2: the gazetteer has no row with the id"),
        ('text,id\nParis,"Paris, Texas"\n', f"such as Paris, Lamar County.*{PARIS_TEXAS}"),
        (CLEAN + "paris,\n", "rules:4: 'paris' already has another rule, at .*rules:2"),
        (f"text,id\n,{PARIS_TEXAS}\n", "rules:2: '' is no name"),
        ("text,id\n" + "x" * 201 + ",\n", "at most 200 characters"),
        (f"text,id\nParis, Texas,{PARIS_TEXAS}\n", "put quotation marks"),
        (f"text,row\nParis,{PARIS_TEXAS}\n", "give it the header text,id"),
        ("Paris\nJordan\n", "give it the header text,id"),
    ],
    ids=range(8),
)
def test_a_bad_file_is_refused_with_its_cause(read, content, message):
    with pytest.raises(JorlError, match=message):
        read(content)


def test_too_many_rules_are_refused(read, monkeypatch):
    monkeypatch.setattr(table, "MOST_LINES", 2)
    assert read(CLEAN) == RULES
    with pytest.raises(JorlError, match="over 2 rules"):
        read(CLEAN + "Oslo,\n")


def test_written_rules_read_back_with_the_users_own_columns(tmp_path, default_model):
    rules = (*RULES, Rule("=Zorbu", UNLISTED, {"why": "+1, says Ana"}))
    write_rules(tmp_path / "rules.csv", rules, default_model.gazetteer)
    text = (tmp_path / "rules.csv").read_text("utf-8-sig")
    assert "Lamar County" in text
    assert "'=Zorbu" in text
    again = read_rules(tmp_path / "rules.csv", default_model.gazetteer)
    assert again == rules
    assert again[-1].notes == {"why": "+1, says Ana"}


@pytest.mark.parametrize(
    "command", [["link"], ["link", "--jobs", "2"], ["link", "--adapt"], ["geocode"]]
)
def test_the_commands_take_rules(tmp_path, command):
    (tmp_path / "rules.csv").write_text(CLEAN, "utf-8")
    done = jorl(*command, "-", "--rules", tmp_path / "rules.csv", stdin="Paris\nJordan\n")
    paris, jordan = (x["mentions"] for x in json_lines(done.stdout))
    assert [(x["link"]["id"], x["confidence"]) for x in paris] == [(PARIS_TEXAS, 1)]
    assert jordan == []


def test_the_output_never_replaces_the_rules(tmp_path):
    (rules := tmp_path / "rules.csv").write_text(CLEAN, "utf-8")
    assert jorl("link", "--text", "Paris", "--rules", rules, "-o", rules).returncode == 2
    assert rules.read_text("utf-8") == CLEAN
