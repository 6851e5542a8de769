from dataclasses import replace

import numpy as np
import pytest

from jorl._core import format_1
from jorl._gazetteer.compiler import compile_gazetteer
from jorl._gazetteer.dictionary import sort_dictionary, with_aliases
from jorl._gazetteer.gazetteer import Gazetteer
from jorl._gazetteer.lookup import Lookup
from jorl._gazetteer.merging import merge_gazetteers
from jorl._gazetteer.profile import Profile
from jorl._gazetteer.sources.building import Build
from jorl._gazetteer.stacking import entries_of
from jorl._gazetteer.translations import translation_keys
from jorl._kernel.core import Folding, Form, name_key, translation_key


def town(name, lat, popularity, **fields):
    return Profile(name, name, lat, 7, "city", popularity=popularity, **fields)


def towns(**fields):
    names = {"es": ["Colonia", "Cologne"], "ru": ["Кёльн"], "ja": ["ケルン"]}
    return [town("Cologne", 51, 900, translations=names, **fields), town("Colonia", -34, 50)]


def found(gazetteer, name, language=None):
    """The ids and forms under one key, with no falling back on the plain one."""
    keys, entries = entries_of(gazetteer)
    key = translation_key(language, name_key(name)) if language else name_key(name)
    return [(gazetteer.link(int(x["row"])).id, x["form"]) for x in entries[keys == np.uint64(key)]]


def test_the_array_of_keys_is_the_kernels():
    keys = [0, 2**64 - 1, name_key("Gales")]
    for language in ("es", "other"):
        expected = [translation_key(language, key) for key in keys]
        assert translation_keys(language, np.array(keys, "<u8")).tolist() == expected


def test_a_latin_translation_counts_only_in_its_language():
    gazetteer = compile_gazetteer(towns())
    assert found(gazetteer, "Colonia") == [("Colonia", Form.NAME)]
    assert found(gazetteer, "Colonia", "es") == [("Cologne", Form.ALIAS), ("Colonia", Form.NAME)]
    assert found(gazetteer, "Colonia", "it") == found(gazetteer, "Cologne", "es") == []
    assert gazetteer.languages == ["es"]


def test_a_translation_in_another_script_is_an_alias():
    gazetteer = compile_gazetteer(towns())
    assert found(gazetteer, "КЕЛЬН") == found(gazetteer, "ｹﾙﾝ") == [("Cologne", Form.ALIAS)]
    assert Lookup(gazetteer).meanings("Кёльн") == [0]


@pytest.mark.parametrize(("rank", "first"), [(997, "Cologne"), (10, "Colonia")])
def test_a_usual_name_comes_first_unless_a_namesake_is_far_better_known(rank, first):
    cologne, colonia = towns(usual_names=("Colonia",))
    cologne.popularity, colonia.popularity = rank, 5000
    others = [town(f"Town {x}", x / 20, x) for x in range(1, 1000)]
    assert found(compile_gazetteer([cologne, colonia, *others]), "Colonia", "es")[0][0] == first


def test_a_blocked_name_is_blocked_in_every_language(tmp_path):
    (blocklist := tmp_path / "blocked.txt").write_text("Colonia\nКёльн\n", encoding="utf-8")
    cut, _ = Build([compile_gazetteer(towns())], blocklist=blocklist).run()
    for gazetteer in (cut, compile_gazetteer(towns(), ["Colonia", "Кёльн"])):
        assert found(gazetteer, "Colonia", "es") == found(gazetteer, "Кёльн") == []
        assert found(gazetteer, "ケルン")


@pytest.mark.parametrize("order", [1, -1])
def test_a_translation_does_not_hide_another_lists_row(order, tmp_path):
    bar = Profile("bar", "Colonia", 40, -3)
    parts = [compile_gazetteer(towns()), compile_gazetteer([bar])]
    merge_gazetteers(parts[::order]).save(tmp_path / "merged")
    merged = Gazetteer.load(tmp_path / "merged")
    assert sorted(x for x, _ in found(merged, "Colonia", "es")) == ["Cologne", "Colonia", "bar"]
    assert sorted(x for x, _ in found(merged, "Colonia")) == ["Colonia", "bar"]


def test_a_translation_does_not_hide_a_later_alias():
    gazetteer = with_aliases(compile_gazetteer([*towns(), town("Ulm", 48, 9)]), [("Colonia", 2)])
    assert ("Ulm", Form.ALIAS) in found(gazetteer, "Colonia", "es")


def test_a_row_in_another_script_joins_its_place():
    merged = merge_gazetteers([compile_gazetteer(x) for x in (towns(), [town("Кёльн", 51, 1)])])
    assert len(merged) == 2


def test_names_stored_with_the_first_folding_are_keyed_again():
    names = ["カス", "ガス", "कमल", "कामल", "القاهرة", "Москва"]
    new = compile_gazetteer([town(name, at, 1) for at, name in enumerate(names)])
    _, entries = entries_of(new)
    old_key = Folding(format_1.GAZETTEER["folding"]).key
    old_keys = np.array([old_key(names[row]) for row in entries["row"]], "<u8")
    keys, entries = sort_dictionary(old_keys, entries)
    old = replace(new, keys=keys, entries=entries, spec=format_1.GAZETTEER)
    merged = merge_gazetteers([old, compile_gazetteer(towns())])
    assert [found(merged, name) for name in names] == [[(name, Form.NAME)] for name in names]
