"""The model-written names in `names/CODE.csv`."""

from pathlib import Path

from jorl._gazetteer.profile import Profile
from recipes.world.sources import written_rows

_FOLDER = Path(__file__).parent.parent / "names"


def add_written_names(profiles: list[Profile], folder: Path = _FOLDER) -> None:
    by_id = {place.id: place for place in profiles}
    for path in sorted(folder.glob("*.csv")):
        for row in written_rows(path.name, folder):
            if (place := by_id.get(row["id"])) is None:
                raise LookupError(f"{path.name} names {row['id']}, which no source has.")
            for name in filter(None, map(str.strip, row["names"].split("|"))):
                place.add_translation(path.stem, name)
                place.usual_names += (name,)
