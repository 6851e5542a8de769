"""Maps a source's categories to kinds of place."""

from functools import cache, lru_cache

from jorl._core.package_data import data_file
from jorl._gazetteer.profile import KINDS, Profile
from jorl._kernel.core import Kind
from jorl._languages.words import name_words


@lru_cache(4096)
def category_key(category: str) -> str:
    """Normalise a category, so that "Bus Stop" and "bus_stop" are the same."""
    return "_".join(name_words(category))


def kind_of(categories: tuple[str, ...]) -> str:
    known = (_kind_of_category().get(category_key(category)) for category in categories)
    return next(filter(None, known), "poi")


def is_among(group: str, profile: Profile) -> bool:
    """Whether the profile's first category is in that group of categories.toml."""
    return bool(profile.categories) and category_key(profile.categories[0]) in _groups()[group]


def is_other_line(profile: Profile) -> bool:
    """Whether its category says that a line is no street. A "truck route" is one."""
    words = {word for category in profile.categories for word in name_words(category)} - {"route"}
    return is_among("other_lines", profile) or not words.isdisjoint(_groups()["other_lines"])


def model_kind(profile: Profile) -> Kind:
    return Kind.FIXTURE if is_among("fixtures", profile) else KINDS[profile.kind][0]


@cache
def _kind_of_category() -> dict[str, str]:
    listed = data_file("_gazetteer/categories.toml")["kinds"]
    return {kind: kind for kind in KINDS} | {
        category: kind for kind in listed for category in listed[kind].split()
    }


@cache
def _groups() -> dict[str, set[str]]:
    return {
        group: set(x.split())
        for group, x in data_file("_gazetteer/categories.toml")["groups"].items()
    }
