"""The model-written names, which are taken as they are."""

from collections.abc import Iterator
from pathlib import Path

from jorl._gazetteer.profile import Profile
from recipes.world.sources import written_rows

_FOLDER = Path(__file__).parent.parent


def add_written_names(profiles: list[Profile], folder: Path = _FOLDER) -> None:
    by_id = {place.id: place for place in profiles}
    for language, id_, names in _written(folder):
        if (place := by_id.get(id_)) is None:
            raise LookupError(f"A list of names in {language!r} has {id_}, which no source has.")
        for name in filter(None, map(str.strip, names.split("|"))):
            place.add_translation(language, name)
            place.usual_names += (name,)


def _written(folder: Path) -> Iterator[tuple[str, str, str]]:
    """Each language, id and its names."""
    for path in sorted(folder.glob("names/*.csv")):
        yield from ((path.stem, x["id"], x["names"]) for x in written_rows(path.name, path.parent))
    for row in written_rows("translations/regions.csv", folder):
        yield from ((x, row["id"], names) for x, names in row.items() if x not in ("id", "place"))
