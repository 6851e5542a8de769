"""OpenStreetMap: PBF extracts and the elements of Overpass JSON."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

from jorl._core.errors import GazetteerError
from jorl._core.post import Point
from jorl._gazetteer.profile import Profile
from jorl._gazetteer.sources.fields import profile_from
from jorl._gazetteer.sources.geometry import Circle, Stroke, circle_of, circle_of_box
from jorl._gazetteer.sources.pieces import ANOTHER_PIECE
from jorl._gazetteer.sources.rows import Dropped, Piece, Reading
from jorl._gazetteer.sources.translated import translated_fields
from jorl._gazetteer.streets.ways import Role, Way, matters_unnamed, way_of
from jorl._kernel.core import haversine_km

# The keys that say what a thing is, the most informative first.
_KEYS = (
    *("place", "amenity", "shop", "tourism", "leisure", "aeroway", "railway", "highway", "natural"),
    *("waterway", "historic", "office", "craft", "healthcare", "aerialway", "public_transport"),
    *("man_made", "landuse", "building"),
)
_OTHER_NAMES = (
    "short_name",
    "alt_name",
    "old_name",
    "loc_name",
    "official_name",
    "brand",
)
_ROADSIDE = ("bus_stop", "platform", "motorway_junction", "traffic_signals", "crossing", "services")
_TRACKS = ("rail", "subway", "light_rail", "tram", "narrow_gauge", "abandoned", "disused")
_AREA_OF_LEVEL = {
    **{"2": "country", "3": "state", "4": "state", "5": "county", "6": "county"},
    **dict.fromkeys(("9", "10", "11"), "neighbourhood"),  # parts of a municipality
}
# An article stands in for popularity, as if so many people lived there.
_POPULARITY_OF_TAG = {"wikipedia": 1000, "wikidata": 200}
# A river, or a street that comes with no line, is one place to a post however it is cut up.
_IN_PIECES = ("street", "water")
_KM_BETWEEN_PIECES = 1.5
_OUTLINE_ROLES = ("outer", "inner", "outline", "")

# Its id, such as "way/7", its tags, its shape, and its line if it may be a street's or a river's.
Element = tuple[str, Mapping[str, str], Circle | None, Way | None]
T = TypeVar("T")


def read_pbf(path: Path, source: str) -> Iterator[Reading]:
    try:
        yield from _rows(_pbf_elements(path))
    except RuntimeError as error:
        raise GazetteerError(
            f"{source} is cut off or damaged ({error}); download it again."
        ) from None


def read_overpass(answer: Mapping[str, Any], source: str) -> Iterator[Reading]:
    if "error" in str(answer.get("remark", "")):
        raise GazetteerError(f"{source} is incomplete, as Overpass says: {answer['remark']}")
    try:
        yield from _rows(_overpass_elements(answer["elements"]))
    except (KeyError, TypeError, AttributeError, ValueError, OverflowError) as error:
        raise GazetteerError(
            f"{source} has an element that Overpass would not write ({error})."
        ) from None


def _pbf_elements(path: Path) -> Iterator[Element]:
    import osmium
    from osmium.filter import KeyFilter

    source = osmium.io.File(str(path), "pbf")
    relations = [
        (
            x.id,
            dict(x.tags),
            _drawing([(way.role, way.ref) for way in x.members if way.type == "w"]),
        )
        for x in osmium.FileProcessor(source, osmium.osm.RELATION).with_filter(KeyFilter("name"))
        if isinstance(x, osmium.osm.Relation) and _category(dict(x.tags))
    ]
    outlines: dict[int, list[Point]] = {way: [] for _, _, ways in relations for way in ways}
    elements = osmium.FileProcessor(source, osmium.osm.NODE | osmium.osm.WAY).with_locations()
    named_nodes = KeyFilter("name", "brand")
    named_nodes.enable_for(osmium.osm.NODE)  # a way with no name may outline a relation
    for x in elements.with_filter(named_nodes):
        if isinstance(x, osmium.osm.Node):
            point = Circle(x.lat, x.lon) if x.location.valid() else None
            yield f"node/{x.id}", dict(x.tags), point, None
        elif isinstance(x, osmium.osm.Way) and (
            x.id in outlines
            or "name" in x.tags
            or "brand" in x.tags
            or ("highway" in x.tags and matters_unnamed(dict(x.tags)))
        ):
            tags, nodes = dict(x.tags), [node for node in x.nodes if node.location.valid()]
            points = [(node.lat, node.lon) for node in nodes]
            if x.id in outlines:
                outlines[x.id] = points
            way = _way(points, tags, [node.ref for node in nodes])
            yield f"way/{x.id}", tags, circle_of([points]), way
    for id_, tags, ways in relations:
        # An extract cuts its neighbours' borders, and the middle of what is left is not theirs.
        strokes = [outlines[x] for x in ways]
        yield f"relation/{id_}", tags, circle_of(strokes) if all(strokes) else None, None


def _way(points: Stroke, tags: Mapping[str, str], nodes: Sequence[int]) -> Way | None:
    is_line = len(points) > 1 and ("highway" in tags or "waterway" in tags)
    is_sound = is_line and all(abs(lat) <= 90 and abs(lon) <= 180 for lat, lon in points)
    return way_of(points, tags, nodes) if is_sound else None


def _drawing(members: Sequence[tuple[str, T]]) -> list[T]:
    """The ways that draw a relation: those of its outline if it has one, as a river has not."""
    return [way for role, way in members if role in _OUTLINE_ROLES] or [way for _, way in members]


def _overpass_elements(elements: Sequence[Mapping[str, Any]]) -> Iterator[Element]:
    nodes = {x["id"]: x for x in elements if x["type"] == "node" and "lat" in x}

    def stroke(way: Mapping[str, Any]) -> Stroke:
        corners = way.get("geometry") or map(nodes.get, way.get("nodes", ()))
        return [(corner["lat"], corner["lon"]) for corner in corners if corner]

    ways = {x["id"]: drawn for x in elements if x["type"] == "way" and (drawn := stroke(x))}
    for x in elements:
        members = [
            (way.get("role", ""), way) for way in x.get("members", ()) if way["type"] == "way"
        ]
        strokes = [stroke(way) or ways.get(way["ref"], ()) for way in _drawing(members)]
        strokes = strokes or [stroke(x)]
        # Overpass's own centre is that of the bounds, and may lie outside the shape.
        if all(strokes):
            shape = circle_of(strokes)
        elif "bounds" in x:
            sides = ("minlat", "minlon", "maxlat", "maxlon")
            shape = circle_of_box(*(x["bounds"][side] for side in sides))
        else:
            point = x.get("center", x)
            shape = Circle(point["lat"], point["lon"]) if "lat" in point else None
        tags, ids = x.get("tags", {}), x.get("nodes", ())
        corners = x.get("geometry") or map(nodes.get, ids)
        ids = [id_ for id_, corner in zip(ids, corners, strict=False) if corner]
        line = _way(strokes[0], tags, ids) if x["type"] == "way" else None
        yield f"{x['type']}/{x['id']}", tags, shape, line


def _rows(elements: Iterator[Element]) -> Iterator[Reading]:
    pieces: dict[tuple[str, str], list[tuple[Profile, Profile]]] = {}
    points: list[tuple[str, Profile]] = []
    for id_, tags, shape, way in elements:
        category = _category(tags)
        if "name" not in tags and "brand" not in tags:
            if (category and not id_.startswith("way")) or "shop" in tags or "amenity" in tags:
                yield id_, Dropped("no name", is_fault=False)
            elif way and matters_unnamed(tags):
                yield id_, Piece(f"osm:{id_}", [way])
            continue
        profile = profile_from(_fields(tags, category, shape), f"osm:{id_}")
        if category is None:
            yield id_, Dropped("not a place", is_fault=False)
        elif not (isinstance(profile, Profile) and profile.kind in _IN_PIECES):
            yield id_, profile
        elif profile.kind == "street" and way and way.role != Role.RIVER:
            yield id_, Piece(profile.id, [way], profile)
        elif profile.kind == "street" and id_.startswith("node"):  # a turning circle, say
            points.append((id_, profile))
        else:
            row = _join(profile, pieces.setdefault((profile.kind, profile.name), []))
            yield id_, profile if row is profile else ANOTHER_PIECE
            if way and way.role == Role.RIVER:
                yield id_, Piece(row.id, [way], row)
    for id_, node in points:  # last, so that a street takes the id of a way
        yield id_, Piece(node.id, [way_of([(node.lat, node.lon)], {})], node)


def _join(piece: Profile, earlier: list[tuple[Profile, Profile]]) -> Profile:
    """The row that stands for the piece, grown to cover it. `earlier` pairs pieces with rows."""
    nearby = (row for x, row in reversed(earlier) if _km_between(x, piece) < _KM_BETWEEN_PIECES)
    row = next(nearby, piece)
    earlier.append((piece, row))
    row.translations = piece.translations | row.translations
    reach = round(_km_between(row, piece) + (piece.radius_km or 0), 2)
    row.radius_km = max(row.radius_km or 0, reach)
    return row


def _km_between(first: Profile, second: Profile) -> float:
    return haversine_km(first.lat, first.lon, second.lat, second.lon)


def _category(tags: Mapping[str, str]) -> str | None:
    if tags.get("type") in ("route", "route_master") or tags.get("railway") in _TRACKS:
        return None
    for key in _KEYS:
        if (value := tags.get(key)) and value != "no":
            if key == "highway" and value not in _ROADSIDE:
                return "street"
            if key == "aerialway":
                return "lift"  # its stations do not name neighbourhoods
            return key if value == "yes" else value
    if tags.get("boundary") == "administrative" and "type" in tags:
        return _AREA_OF_LEVEL.get(tags.get("admin_level", ""), "municipality")
    return "park" if tags.get("boundary") in ("national_park", "protected_area") else None


def _fields(tags: Mapping[str, str], category: str | None, shape: Circle | None) -> dict[str, Any]:
    street = " ".join(filter(None, (tags.get("addr:housenumber"), tags.get("addr:street"))))
    address = (tags.get("addr:housename"), street, tags.get("addr:place"), tags.get("addr:city"))
    population = tags.get("population", "")
    return {
        "name": tags.get("name") or tags.get("brand"),
        "shape": shape,
        "population": population,
        "area_code": tags.get("nist:fips_code" if category == "county" else "ISO3166-2"),
        "category": category,
        "address": ", ".join(filter(None, address)),
        "country": tags.get("ISO3166-1") or tags.get("addr:country"),
        "popularity": sum(x for tag, x in _POPULARITY_OF_TAG.items() if tag in tags)
        + (int(population) if population.isdecimal() and len(population) < 11 else 0),
        "aliases": [name for key in _OTHER_NAMES for name in tags.get(key, "").split(";")],
        "translations": translated_fields(tags),
        "handle": tags.get("contact:twitter"),
    }
