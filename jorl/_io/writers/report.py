"""The map report: one page with every mention, and as many of the texts as fit."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import islice
from tempfile import TemporaryFile
from typing import BinaryIO

from jorl._gazetteer.gazetteer import Gazetteer
from jorl._io.basemap import BaseMap
from jorl._io.pages import render
from jorl._io.writers.disclosure import disclosed
from jorl._io.writers.map_data.columns import Columns
from jorl._io.writers.map_data.entries import CONFIDENCE_STEPS, Entry
from jorl._io.writers.map_data.names import Names
from jorl._io.writers.map_data.spool import Spool
from jorl._io.writers.map_data.texts import kept_texts

MAX_BYTES = 14_500_000

_LEAST_BYTES_OF_TEXTS = 2_000_000
_SHARES = (1, 0.7, 0.5, 0.2, 0.05)  # of their usual room for names and mentions, tried in turn
_PLACES_WITH_DISTRICTS = 5000

# Credits by a row's id prefix. The page itself credits the outlines.
_CREDITS = {
    "geonames": "Places from GeoNames (geonames.org), CC BY 4.0.",
    "osm": "Places © OpenStreetMap contributors, ODbL.",
    "wiki": "Places from Wikipedia, CC BY-SA.",
}


@dataclass(frozen=True)
class MapReport:
    title: str
    is_of_locations: bool
    has_tiles: bool
    options: Mapping[str, object]
    left_out: Callable[[], list[str]]
    gazetteer: Gazetteer | None

    def write(self, entries: Iterable[Entry | None], stream: BinaryIO) -> None:
        with TemporaryFile() as facts, TemporaryFile() as texts:
            spool = Spool(facts, texts)
            spool.fill(entries)
            base_map = BaseMap(self.gazetteer)
            for share in _SHARES:
                names, lost = Names(spool, share), Counter[str]()
                columns = Columns.of(spool, names, lost, share)
                page = self._page(spool, names, columns, lost, base_map)
                room = MAX_BYTES - sum(map(len, page(texts={})))
                if room >= _LEAST_BYTES_OF_TEXTS:
                    break
            stream.writelines(page(texts=kept_texts(spool, names, columns, room)))

    def _page(
        self, spool: Spool, names: Names, columns: Columns, lost: Counter[str], base_map: BaseMap
    ) -> Callable[..., Iterator[bytes]]:
        """All but its `texts`."""
        prefixes = {x.get("id", "").partition(":")[0] for x in names.read_places()}
        return partial(
            render,
            "report.html",
            title=self.title,
            has_tiles=self.has_tiles,
            is_of_locations=self.is_of_locations,
            options=disclosed(self.options),
            notes=[*self.left_out(), *self._notes(spool, len(names.places), lost)],
            credits=[_CREDITS[x] for x in sorted(_CREDITS.keys() & prefixes)],
            base_map=base_map.around((x["lat"], x["lon"]) for x in names.read_places()),
            report={
                "read": spool.posts,
                "mentionsLeftOut": lost["places"],
                "isOfLocations": self.is_of_locations,
                "samplingStep": columns.step,
                "confidenceSteps": CONFIDENCE_STEPS,
                "places": names.places.runs,
                "wordings": names.wordings.runs,
                "columns": columns.to_dict(),
                "districts": _districts(names, base_map),
            },
        )

    def _notes(self, spool: Spool, places: int, lost: Counter[str]) -> list[str]:
        """Lines that say what the report leaves out. The page adds those on its samples."""
        unplaced = (
            "with no location" if self.is_of_locations else "that name no place with coordinates"
        )
        notes = {
            f"Posts {unplaced}": spool.posts - spool.placed,
            "Mentions with no row in the gazetteer, and so no coordinates": (
                spool.mentions - spool.linked
            ),
            f"Mentions of rarer places than the {places:,} on the map, not counted": lost["places"],
            "Mentions of the rarest unlinked names, not listed": lost["unlinked"],
            "Mentions in a rare spelling, which search does not know": lost["words"],
            "Long texts of which only the passages around names are kept, cut at […]": spool.cut,
            "Posts with no time, not on the timeline": (
                spool.untimed if spool.untimed < spool.placed else 0
            ),
            "Posts whose time is ambiguous, not on the timeline (write it as 2024-01-31)": (
                spool.unclear_times
            ),
        }
        return [f"{what}: {count:,}" for what, count in notes.items() if count]


def _districts(names: Names, base_map: BaseMap) -> dict[int, str]:
    """By position, the districts of namesakes that share their areas, such as a chain's shops."""
    namesakes = defaultdict(list)
    for at, place in enumerate(islice(names.read_places(), _PLACES_WITH_DISTRICTS)):
        key = place["name"].lower(), *map(place.get, ("kind", "country", "admin1", "admin2"))
        namesakes[key].append((at, (place["lat"], place["lon"])))
    points = dict(x for group in namesakes.values() if len(group) > 1 for x in group)
    found = zip(points, base_map.districts(points.values()), strict=True)
    return {at: district for at, district in found if district}
