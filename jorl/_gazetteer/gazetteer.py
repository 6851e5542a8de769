import math
import struct
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import msgpack

from jorl._core import format_1
from jorl._core.arrays import Array, ArrayReader
from jorl._core.bundle import (
    REINSTALL,
    checking_parts,
    pack_bundle,
    part_fields,
    read_bundle,
    read_shipped,
)
from jorl._core.errors import BundleError
from jorl._core.replacing import write_whole
from jorl._core.results import Link
from jorl._core.spec import Spec, check_spec
from jorl._kernel.core import NEWEST_RULES, Folding, Places, Records, StreetIndex

if TYPE_CHECKING:
    from jorl._gazetteer.streets.table import Streets

AREA_CODE_BYTES = 6
UNITS_A_DEGREE = 1e7  # rows hold coordinates as integers
WORLD_GAZETTEER = Path(__file__).parent.parent / "_data" / "world.gazetteer"

WORLD = "world"  # names the built-in gazetteer where a file could stand

_ROW = struct.Struct("<iiiHxx")
_BOUNDS = struct.Struct("<II")
_RADIUS = struct.Struct("<f")
_AREA_KINDS = ("country", "state", "county")
_CACHED_LINKS = 8192
_LINKS: "Records[Link]" = Records(Link)
MAX_DEPTH = 6
_REMEDY = "build it again with `jorl gazetteer build`"
_MALFORMED_ROW = "The gazetteer has a malformed row; build it again."

# A link's country_name, admin1, admin2, admin1_code and admin2_code.
_Areas = tuple[str | None, str | None, str | None, str | None, str | None]


@dataclass(frozen=True, eq=False, repr=False)
class Gazetteer:
    """Flat arrays, so that opening one builds no object for a row until it is an answer."""

    rows: Array
    keys: Array
    entries: Array
    word_keys: Array  # the words of names whose typos are corrected
    word_prominence: Array
    address_offsets: Array
    address_words: Array
    category_offsets: Array
    category_words: Array
    extent_km: float
    categories: list[list[str]]  # each is a kind, then the source's own categories
    record_offsets: Array
    records: Array  # for each row, msgpack of its id, name, country and address
    # One value a row, with 0 for unknown. Each is empty if no row has one.
    radii: Array = b""  # float32, in km
    area_codes: Array = b""  # AREA_CODE_BYTES of ASCII, padded with zeros
    visitors: Array = b""  # uint8: 1 + log2 of the count
    ratings: Array = b""  # uint8: which fifth of the rated rows it is in, from 1
    languages: list[str] = field(default_factory=list)  # those that have translation keys
    spec: Spec = field(default_factory=format_1.GAZETTEER.copy)
    streets: "Streets | None" = field(default=None, metadata={"is_part": True})

    def __post_init__(self) -> None:
        check_spec(self.spec)

    @classmethod
    def world(cls) -> Self:
        """The built-in gazetteer, without the default model's weights."""
        return cls._checked(read_shipped(WORLD_GAZETTEER)[1], str(WORLD_GAZETTEER), REINSTALL)

    @classmethod
    def load(cls, path: Path) -> Self:
        """From a built gazetteer, or from a model."""
        return cls._checked(read_bundle(path, str(path), _REMEDY), str(path), _REMEDY)

    @classmethod
    def _checked(cls, parts: Any, name: str, remedy: str) -> Self:
        with checking_parts(name, "gazetteer", remedy):
            gazetteer = cls.from_parts(parts)
            _ = gazetteer.places  # it checks the arrays
        return gazetteer

    @classmethod
    def from_parts(cls, parts: dict[str, Any]) -> Self:
        gazetteer = cls(**parts["gazetteer"])
        if "streets" in parts:
            from jorl._gazetteer.streets.table import Streets  # most gazetteers have none

            gazetteer = replace(gazetteer, streets=Streets(**parts["streets"]))
            _ = gazetteer.street_index  # it checks the arrays
        return gazetteer

    def parts(self) -> dict[str, dict[str, Any]]:
        """As a bundle holds it. The rule for streets stops an older jorl from losing them."""
        rules = {rule: x for rule, x in self.spec["rules"].items() if rule != "streets"}
        parts = {"gazetteer": part_fields(self) | {"spec": self.spec | {"rules": rules}}}
        if self.streets is not None:
            rules["streets"] = NEWEST_RULES["streets"]
            parts["streets"] = part_fields(self.streets)
        return parts

    def save(self, path: Path) -> None:
        write_whole(path, pack_bundle(self.parts()))

    def __len__(self) -> int:
        return len(self.rows) // _ROW.size

    @cached_property
    def places(self) -> Places:
        """The kernel's view. Making it checks the arrays."""
        codes = self.area_codes
        if not (isinstance(codes, Array) and len(codes) in (0, AREA_CODE_BYTES * len(self))):
            raise ValueError("the area codes are malformed")
        if not (isinstance(self.languages, list) and {*map(type, self.languages)} <= {str}):
            raise ValueError("the languages are malformed")
        return Places(
            rows=self.rows,
            keys=self.keys,
            entries=self.entries,
            word_keys=self.word_keys,
            word_prominence=self.word_prominence,
            address_offsets=self.address_offsets,
            address_words=self.address_words,
            category_offsets=self.category_offsets,
            category_words=self.category_words,
            radii=self.radii,
            visitors=self.visitors,
            ratings=self.ratings,
            extent_km=self.extent_km,
            folding=Folding(self.spec["folding"]),
        )

    @cached_property
    def street_index(self) -> StreetIndex | None:
        return None if self.streets is None else self.streets.checked_index(len(self))

    @cached_property
    def link(self) -> Callable[[int], Link]:
        """A row as an answer."""
        return lru_cache(_CACHED_LINKS)(self.read_link)

    def prominence(self, row: int) -> int:
        return self.rows[(row + 1) * _ROW.size - 1]

    def ancestors(self, row: int) -> list[int]:
        """The rows of the areas that hold this one, smallest first."""
        found: list[int] = []
        while len(found) < MAX_DEPTH:
            row = _ROW.unpack_from(self.rows, row * _ROW.size)[2]
            if row < 0:
                break
            found.append(row)
        return found

    def area_code(self, row: int) -> str | None:
        """The row's own ISO 3166-2 or FIPS code."""
        code = self.area_codes[row * AREA_CODE_BYTES : (row + 1) * AREA_CODE_BYTES]
        return bytes(code).rstrip(b"\0").decode("ascii") or None

    def rows_with_ids(self, ids: Collection[str]) -> dict[str, int]:
        """It reads every row, so ask for all at once."""
        if not ids:
            return {}
        return {id_: row for row, (id_, _) in enumerate(self.ids_and_names()) if id_ in ids}

    def ids_and_names(self) -> Iterator[tuple[str, str]]:
        try:
            for id_, name, _, _ in msgpack.Unpacker(ArrayReader(self.records)):
                if not (isinstance(id_, str) and isinstance(name, str)):
                    raise TypeError
                yield id_, name
        except (ValueError, TypeError, msgpack.UnpackException):
            raise BundleError(_MALFORMED_ROW) from None

    def read_link(self, row: int) -> Link:
        """As `link`, with no cache. A row that was stored with no radius gets an estimate."""
        link = self._read_stored_link(row)
        if link.radius_km:
            return link
        from jorl._gazetteer.radii import estimate_radius_km  # the built-in rows never need it

        return replace(link, radius_km=estimate_radius_km(self, row, link))

    @cached_property
    def stored_link(self) -> Callable[[int], Link]:
        """As `link`, with a radius of None where the row's extent is unknown."""
        return lru_cache(_CACHED_LINKS)(self._read_stored_link)

    def _read_stored_link(self, row: int) -> Link:
        try:
            lat, lon, parent, _ = _ROW.unpack_from(self.rows, row * _ROW.size)
            id_, name, country, address, kind, *categories = self._record(row)
            # Rows with one parent share its areas, so those are read once.
            areas = self._areas(row if kind in _AREA_KINDS else parent)
            radius_km = self._radius_km(row)
        except (ValueError, TypeError, LookupError, struct.error):
            raise BundleError(_MALFORMED_ROW) from None
        point = lat / UNITS_A_DEGREE, lon / UNITS_A_DEGREE
        details = address, tuple(categories), *areas, radius_km
        return _LINKS(id_, name, kind, country, *point, *details)

    def _record(self, row: int) -> tuple[Any, ...]:
        """A row's id, name, country, address and kind, then its categories."""
        start, end = _BOUNDS.unpack_from(self.record_offsets, row * 4)
        id_, name, country, address = msgpack.unpackb(self.records[start:end])
        categories = self.categories[_ROW.unpack_from(self.rows, row * _ROW.size)[3]]
        if {*map(type, (id_, name, country or "", address or "", *categories))} != {str}:
            raise TypeError
        return id_, name, country, address, *categories

    @cached_property
    def _areas(self) -> Callable[[int], _Areas]:
        return lru_cache(_CACHED_LINKS)(self._read_areas)

    def _read_areas(self, row: int) -> _Areas:
        """Of a row and those that hold it; -1 has none."""
        names: dict[str, str] = {}
        codes: dict[str, str | None] = {}
        for area in (row, *self.ancestors(row)) if row >= 0 else ():
            _, name, _, _, kind, *_ = self._record(area)
            # A district inside a county yields to the county, but a territory keeps its own name.
            if kind != "country" or kind not in names:
                names[kind], codes[kind] = name, self.area_code(area)
        country, state, county = map(names.get, _AREA_KINDS)
        return country, state, county, codes.get("state"), codes.get("county")

    def _radius_km(self, row: int) -> float | None:
        radius = _RADIUS.unpack_from(self.radii, row * _RADIUS.size)[0] if self.radii else 0
        if not 0 <= radius < math.inf:
            raise ValueError
        return float(f"{radius:.4g}") or None  # or float32 would turn 0.1 into 0.10000000149


# For look-ups beside a user's own gazetteer, so that its arrays are checked once.
shared_world = cache(Gazetteer.world)
