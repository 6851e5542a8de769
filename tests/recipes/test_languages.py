"""Adding a language with a folder alone, as docs/languages.md shows."""

import re
import shutil
from dataclasses import replace

import pytest

from jorl import Linker
from recipes.languages.corpora import written_posts
from recipes.languages.folders import FOLDERS, read_folders
from recipes.languages.frequencies import word_zipfs
from recipes.languages.lexicons import build_lexicons
from tests.support import ROOT

SWEDISH = re.search(r"```toml\n(.*?)```", (ROOT / "docs/languages.md").read_text("utf-8"), re.S)[1]


def folders_with(tmp_path, swedish):
    shutil.copytree(FOLDERS / "en", tmp_path / "en")
    other = 'name = "other"\nscripts = []\nfrequencies = "lv sv"'
    for code, text in (("sv", swedish), ("other", other)):
        (tmp_path / code).mkdir()
        (tmp_path / code / "words.toml").write_text(text, encoding="utf-8")
    return read_folders(tmp_path)


def test_a_new_language_works_with_the_shipped_weights(tmp_path, default_model, linker):
    def by_frequency(folder, words):
        zipfs = word_zipfs(folder.frequencies[0])
        return [1 if zipfs.get(word, 0) > 4.5 else 4 for word in words]

    lexicons = build_lexicons(folders_with(tmp_path, SWEDISH), by_frequency)
    swedish = Linker(replace(default_model, lexicons=lexicons))
    text = "Det är inte mycket snö i Arvidsjaur och jag vill bara hem"
    assert linker.link(text).mentions == ()
    assert [(x.text, x.link.country) for x in swedish.link(text).mentions] == [("Arvidsjaur", "SE")]


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [
        ("has_compounds", "has_compound", "has_compound"),
        ("street =", "streeet =", "streeet"),
        ("function =", "funktion =", "FUNKTION"),
        ('name = "Swedish"', 'name = "Swedish"\nfrequencies = "xx"', "xx"),
    ],
)
def test_a_mistake_in_a_folder_is_named(tmp_path, old, new, named):
    with pytest.raises(SystemExit, match=f"words.toml.*{named}"):
        folders_with(tmp_path, SWEDISH.replace(old, new))


def test_the_shipped_model_has_the_folders_rules(default_model):
    assert default_model.lexicons.languages == [folder.grammar for folder in read_folders()]


def test_french_and_dutch_have_no_written_posts():
    without = {folder.code for folder in read_folders() if not written_posts(folder)}
    assert without == {"en", "fr", "nl", "other"}
