"""Check-in tweets: their fixed wording names a venue, often as no list does (section 5.1)."""

import html
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from jorl._core.errors import GazetteerError
from jorl._core.post import FilePost, NoPost, Point
from jorl._core.tables.headers import column_key
from jorl._gazetteer.profile import Profile
from jorl._kernel.core import haversine_km, name_key
from jorl._languages.words import is_generic_word, name_words

# "I'm at Venue (Town, State)", "I'm at Venue in Town, State" and "comment (@ Venue)".
CHECK_IN = re.compile(
    r"^I['’]m at (?P<venue>[^()\[\]]{1,100}?)(?: - @\w+| for [^()]{1,100})?(?: w/ [^()]{1,60}?)?"
    r"(?: \((?P<town>[^(),]{1,60})(?:, (?P<state>[^(),]{1,60}))?\)"
    r"| in (?P<town2>[A-Z][^(),]{1,60}), (?P<state2>[A-Z][\w ]{1,60}?)(?= w/| http)|(?= http|$))"
    r"|\(@ (?P<venue2>[^()\[\]]{1,100}?)(?: - @\w+| w/ [^()]{0,100}| for [^()]{0,100}"
    r"| in (?P<town3>[^(),]{1,60}), (?P<state3>[^(),]{1,60}?)(?: w/ [^()]{0,100})?)?\)"
)
_URL = re.compile(r"https?://\S+")
_KM_TO_A_NAMESAKE = 0.5
_KM_TO_A_LIKE_NAME = 0.15
_CELLS_A_DEGREE = 100


@dataclass(frozen=True)
class CheckIn:
    name: str | None  # as the tweet wrote it
    references: tuple[str, ...]  # ids and URLs of the venue
    point: Point | None
    author: str | None


def check_in_of(post: FilePost | NoPost) -> CheckIn | None:
    """Parse a post as a check-in, or return None if it is not one."""
    if isinstance(post, NoPost):
        return None
    columns = {column_key(name): value for name, value in (post.columns or {}).items() if value}
    match = CHECK_IN.search(post.text)
    if not (match or "venue_id" in columns or "venue_url" in columns):
        return None
    references = [str(columns[x]) for x in ("venue_id", "venue_url", "url") if x in columns]
    return CheckIn(
        html.unescape(match["venue"] or match["venue2"]).strip() if match else None,
        (*references, *post.urls, *_URL.findall(post.text)),
        None if post.is_near_rough else post.near,
        post.author,
    )


class Visits:
    """Matches check-ins to rows, and gives the rows their names, visits and visitors."""

    def __init__(self, profiles: Sequence[Profile]) -> None:
        self._profiles = profiles
        self._by_reference: dict[str, int] = {}
        self._by_name: dict[int, list[int]] = defaultdict(list)
        self._in_cell: dict[tuple[int, int], list[int]] = defaultdict(list)
        for row, place in enumerate(profiles):
            self._by_reference.update((_normalised(x), row) for x in (place.id, place.url) if x)
            for key in {name_key(name) for name in (place.name, *place.aliases)}:
                self._by_name[key].append(row)
            self._in_cell[_cell(place.lat, place.lon)].append(row)

    def add_all(self, check_ins: Iterable[CheckIn | None]) -> Counter[str]:
        """Add the check-ins to their rows, and return how many posts had each outcome."""
        outcomes: Counter[str] = Counter()
        visitors: dict[int, set[object]] = defaultdict(set)
        for number, check_in in enumerate(check_ins):
            row, outcome = self._match(check_in) if check_in else (None, "no check-in")
            outcomes[outcome] += 1
            if check_in is None or row is None:
                continue
            place = self._profiles[row]
            place.popularity += 1
            visitors[row].add(check_in.author or number)
            if check_in.name and row not in self._by_name.get(name_key(check_in.name), ()):
                place.aliases.append(check_in.name)
                self._by_name[name_key(check_in.name)].append(row)
        for row, authors in visitors.items():
            self._profiles[row].visitors = (self._profiles[row].visitors or 0) + len(authors)
        if not outcomes:
            raise GazetteerError("The check-ins hold no post.")
        return outcomes

    def _match(self, check_in: CheckIn) -> tuple[int | None, str]:
        for reference in map(_normalised, check_in.references):
            # A venue's page ends in its id: foursquare.com/v/name/ID.
            for key in (reference, reference.rpartition("/")[2] if "/v/" in reference else ""):
                if key in self._by_reference:
                    return self._by_reference[key], "matched by id or URL"
        namesakes = self._by_name.get(name_key(check_in.name or ""), [])
        if check_in.point is None:
            if len(namesakes) == 1:
                return namesakes[0], "matched by a name that one row has"
            return None, "with several rows and no position" if namesakes else "with no such row"
        distances = self._distances(check_in.point)
        rows = [row for row in namesakes if distances.get(row, 1e9) < _KM_TO_A_NAMESAKE] or [
            row
            for row, km in distances.items()
            if km < _KM_TO_A_LIKE_NAME and _are_alike(check_in.name or "", self._profiles[row].name)
        ]
        if not rows:
            return None, "with no such row"
        return min(rows, key=distances.__getitem__), "matched by name and position"

    def _distances(self, point: Point) -> dict[int, float]:
        lat, lon = _cell(*point)
        cells = ((lat + north, lon + east) for north in (-1, 0, 1) for east in (-1, 0, 1))
        rows = (row for cell in cells for row in self._in_cell.get(cell, ()))
        return {x: haversine_km(*point, self._profiles[x].lat, self._profiles[x].lon) for x in rows}


def _normalised(reference: str) -> str:
    return re.sub(r"^https?://(www\.)?|[?#].*", "", reference).rstrip("/")


def _cell(lat: float, lon: float) -> tuple[int, int]:
    return round(lat * _CELLS_A_DEGREE), round(lon * _CELLS_A_DEGREE)


def _are_alike(written: str, name: str) -> bool:
    """Whether `written` is the name's initials, or they share half their distinctive words."""
    words = name_words(name)
    if len(words) > 1 and "".join(word[0] for word in words) == "".join(name_words(written)):
        return True
    first, second = (
        {x for x in xs if not is_generic_word(x)} for xs in (name_words(written), words)
    )
    return 2 * len(first & second) >= len(first | second) > 0
