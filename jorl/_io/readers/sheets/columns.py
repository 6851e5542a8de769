"""Tells the columns that jorl added to a table from the posts' own, in whatever order they are."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from jorl._core.errors import JorlError
from jorl._core.frames.added import Layout, added_columns
from jorl._core.tables.columns import listed_names
from jorl._core.tables.headers import Header, column_key, find_header
from jorl._core.tables.lines import Line

Cells = Mapping[str, str]

_PREFIX = "jorl_"
_OF_LINK = [x.name for x in added_columns("places") if x.is_of_link and x.name != "place_id"]
_LINK_AGAIN = "give the CSV of `jorl link`"


def find_sheet_header(top: Iterable[Line]) -> Header | None:
    """The header of a table that jorl wrote, if these lines start one."""
    return find_header(top, lambda names: 0 if _is_output(names) else float("inf"))


def _is_output(names: list[str]) -> bool:
    found = _named(names, "places").keys()
    has_span = {"start", "end"} <= found
    has_link = not found.isdisjoint(("place_id", "place_name"))
    return (
        (has_span or has_link) if "mention" in found else has_link and (has_span or len(found) > 3)
    )


def _named(names: Sequence[str], layout: Layout) -> dict[str, str]:
    """The column of each added name. If an own column had that name, ours has a prefix."""
    wanted, found = {column.name for column in added_columns(layout)}, {}
    for name in sorted(names, key=lambda x: len(column_key(x))):
        key = column_key(name)
        while key.startswith(_PREFIX):
            key = key.removeprefix(_PREFIX)
        if key in wanted:
            found[key] = name
    return found


def place_columns(names: Sequence[str], source: str) -> dict[str, str]:
    """Each added column that the table still has. A table of another layout is refused."""
    places, located = _named(names, "places"), _named(names, "locations")
    entities = _named(names, "entities")

    def follows_start(columns: dict[str, str], *keys: str) -> bool:
        first = names.index(columns["start"]) if "start" in columns else 0
        return all(key in columns and names.index(columns[key]) > first for key in keys)

    if {"method", "location"} <= located.keys() and (
        "mention" not in places
        or (follows_start(located, "location") and not follows_start(places, "confidence"))
    ):
        raise JorlError(
            f"{source} was written with --locate, so it has one point for a post and not the "
            f"names in it; {_LINK_AGAIN} without --locate."
        )
    if follows_start(entities, "title", "url") and not follows_start(places, "place_id"):
        raise JorlError(
            f"{source} was written by `jorl entities`, so it links names of every kind to "
            f"articles, and not places to a gazetteer; {_LINK_AGAIN}."
        )
    if "mention" not in places and not {"start", "end"} <= places.keys():
        raise JorlError(
            f"{source} has no column 'mention', nor 'start' and 'end', among "
            f"{listed_names(tuple(names))}; keep them, as they say which words are the place."
        )
    return places


def without_own_columns(
    columns: dict[str, str], names: Sequence[str], text_name: str, rows: Sequence[Cells]
) -> dict[str, str]:
    """Once `jorl_lat` is deleted, the post's own `lat` must not pass for the place's."""
    anchor = names.index(columns.get("mention") or columns["start"])

    def is_beside_text(name: str) -> bool:
        return (names.index(name) < anchor) == (names.index(text_name) < anchor)

    if 2 * sum(map(is_beside_text, columns.values())) > len(columns) + 4:
        return columns  # the columns were shuffled, so their order tells nothing

    def is_own(key: str, name: str) -> bool:
        if key not in _OF_LINK or column_key(name) != key or not is_beside_text(name):
            return False
        # Ours changes with the place, and a post's own is the same in all of its rows.
        of_post, of_place = defaultdict(set), defaultdict(set)
        for cells in rows:
            place = cells.get(columns.get("place_id", ""), "")
            of_post[cells[text_name]].add(cells[name])
            of_place[place].add(cells[name])
        varying = [sum(len(x) > 1 for x in group.values()) for group in (of_post, of_place)]
        return varying[0] <= varying[1]

    return {key: name for key, name in columns.items() if not is_own(key, name)}
