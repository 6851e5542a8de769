import pytest

from jorl._gazetteer.profile import Profile
from recipes.world.sources import UNTAGGED
from recipes.world.translations.bare_forms import add_bare_forms
from recipes.world.translations.cldr import add_territory_names
from recipes.world.translations.rivals import Rivals
from recipes.world.translations.selection import select_translations
from recipes.world.translations.shared import gathered_names, restore_shared_names
from recipes.world.translations.written import add_written_names


def place(name, country, popularity, kind="city", **translations):
    fields = {"popularity": popularity, "translations": translations}
    return Profile(name, name, 0, 0, kind, country, **fields)


def names_of(profile):
    return {name for names in profile.translations.values() for name in names}


@pytest.mark.parametrize(
    ("name", "country", "popularity", "other", "is_kept"),
    [
        ("Pinerovka", "RU", 900, "Пинеровка", True),
        ("Pinerovka", "RU", 900, "ピネロフカ", False),
        ("Schopfheim", "DE", 30_000, "Шопфхайм", True),
        ("Schopfheim", "DE", 30_000, "绍普夫海姆", False),
        ("Anna", "US", 80_000, "Анна", False),
        ("Maniwa", "JP", 40_000, "真庭", True),
        ("Tsu", "JP", 300_000, "津", False),
        ("Chania", "GR", 100_000, "Χανιά", True),
    ],
)
def test_which_names_in_other_scripts_are_kept(name, country, popularity, other, is_kept):
    town = place(name, country, popularity, **{UNTAGGED: [other]})
    select_translations(town)
    assert names_of(town) == ({other} if is_kept else set())


@pytest.mark.parametrize(
    ("name", "kind", "popularity", "other", "is_guess", "is_kept"),
    [
        ("Cairo", "city", 2e7, "Cairu", True, False),
        ("Cairo", "city", 2e7, "Cairu", False, True),
        ("Cairo", "city", 2e5, "Cairu", False, False),
        ("Cairo", "city", 2e7, "Kairo", True, True),
        ("Cairu do Sul", "city", 2e5, "Cairu", True, True),
        ("Cairu do Sul", "city", 2e4, "Cairu", True, False),
        ("Cairu Province", "state", 2e4, "Cairu", False, True),
    ],
)
def test_a_translation_yields_to_a_towns_own_name(name, kind, popularity, other, is_guess, is_kept):
    rivals = Rivals([Profile("1", "Cairu", -13, -39, "city", "BR", popularity=2e4)])
    translated = place(name, "EG", popularity, kind)
    assert rivals.allow(translated, "pt", other, is_guess) == is_kept
    assert rivals.allow(translated, "de", other, is_guess)


def test_a_name_that_a_namesake_makes_frequent_is_kept():
    rows = [place("Moscow", x, size, ru=["Москва"]) for x, size in (("RU", 1e7), ("US", 1e6))]
    gathered = gathered_names(rows)
    rows[1].translations = {}
    restore_shared_names(rows, gathered)
    assert names_of(rows[1]) == {"Москва"}


def test_countries_and_regions_get_cldrs_names():
    rows = [place("Egypt", "EG", 1e8, "country"), place("Western Africa", None, 1e7, "region")]
    add_territory_names(rows)
    assert (rows[0].translations["id"], rows[1].translations["ja"]) == (["Mesir"], ["西アフリカ"])


def test_a_bare_form_needs_to_be_a_name_and_no_countrys():
    rows = [
        place("Ibaraki", "JP", 3e6, "state", ja=["茨城県"]),
        place("Eastern Province", "SA", 3e6, "state", ar=["منطقة الشرقية"]),
        place("Niger State", "NG", 3e6, "state", ru=["штат Нигер"]),
        place("Niger", "NE", 1e8, "country", ru=["Нигер"]),
    ]
    add_bare_forms(rows)
    assert [len(names_of(x)) for x in rows] == [2, 1, 1, 1]
    assert "茨城" in names_of(rows[0])


def test_written_names_are_usual_and_need_a_known_id(tmp_path):
    (tmp_path / "names").mkdir()
    (tmp_path / "names/de.csv").write_text("# A note\nnames,id,place\nGenf|Genfer,Geneva,Geneva\n")
    add_written_names([geneva := place("Geneva", "CH", 1)], tmp_path)
    assert list(geneva.usual_names) == geneva.translations["de"] == ["Genf", "Genfer"]
    with pytest.raises(LookupError, match="Geneva"):
        add_written_names([], tmp_path)
