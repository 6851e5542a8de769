"""OpenStreetMap: PBF extracts and the elements of Overpass JSON."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from jorl._core.errors import GazetteerError
from jorl._core.post import Point
from jorl._gazetteer.profile import Profile
from jorl._gazetteer.sources.fields import Dropped, Row, profile_from
from jorl._gazetteer.sources.geometry import Circle, circle_around
from jorl._gazetteer.sources.translated import translated_fields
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
# A street or a river is drawn in many pieces, which are one place to a post.
_IN_PIECES = ("street", "water")
_KM_BETWEEN_PIECES = 1.5

Element = tuple[str, Mapping[str, str], Circle | None]  # such as "way/7", its tags and its shape


def read_pbf(path: Path) -> Iterator[Row]:
    try:
        yield from _rows(_pbf_elements(path))
    except RuntimeError as error:
        raise GazetteerError(
            f"{path} is cut off or damaged ({error}); download it again."
        ) from None


def read_overpass(answer: Mapping[str, Any], path: Path) -> Iterator[Row]:
    if "error" in str(answer.get("remark", "")):
        raise GazetteerError(f"{path} is incomplete, as Overpass says: {answer['remark']}")
    try:
        yield from _rows(_overpass_elements(answer["elements"]))
    except (KeyError, TypeError, AttributeError) as error:
        raise GazetteerError(
            f"{path} has an element that Overpass would not write ({error})."
        ) from None


def _pbf_elements(path: Path) -> Iterator[Element]:
    import osmium
    from osmium.filter import KeyFilter

    source = osmium.io.File(str(path), "pbf")
    relations = [
        (x.id, dict(x.tags), [member.ref for member in x.members if member.type == "w"])
        for x in osmium.FileProcessor(source, osmium.osm.RELATION).with_filter(KeyFilter("name"))
        if isinstance(x, osmium.osm.Relation) and _category(dict(x.tags))
    ]
    outlines: dict[int, list[Point]] = {way: [] for _, _, ways in relations for way in ways}
    elements = osmium.FileProcessor(source, osmium.osm.NODE | osmium.osm.WAY).with_locations()
    named_nodes = KeyFilter("name", "brand")
    named_nodes.enable_for(osmium.osm.NODE)  # a way with no name may outline a relation
    for x in elements.with_filter(named_nodes):
        if isinstance(x, osmium.osm.Node):
            yield f"node/{x.id}", dict(x.tags), Circle(x.lat, x.lon) if x.location.valid() else None
        elif isinstance(x, osmium.osm.Way) and (
            x.id in outlines or "name" in x.tags or "brand" in x.tags
        ):
            points = [(node.lat, node.lon) for node in x.nodes if node.location.valid()]
            if x.id in outlines:
                outlines[x.id] = points
            yield f"way/{x.id}", dict(x.tags), circle_around(points)
    for id_, tags, ways in relations:
        # An extract cuts its neighbours' borders, and the middle of what is left is not theirs.
        is_whole = all(outlines[way] for way in ways)
        yield (
            f"relation/{id_}",
            tags,
            circle_around([p for way in ways for p in outlines[way]] if is_whole else []),
        )


def _overpass_elements(elements: Sequence[Mapping[str, Any]]) -> Iterator[Element]:
    nodes = {x["id"]: x for x in elements if x["type"] == "node" and "lat" in x}
    for x in elements:
        if "lat" in x or "center" in x:
            corners = [x.get("center", x)]
        elif "bounds" in x:
            corners = [
                {axis: x["bounds"][end + axis] for axis in ("lat", "lon")} for end in ("min", "max")
            ]
        else:
            corners = [nodes[node] for node in x.get("nodes", ()) if node in nodes]
        yield (
            f"{x['type']}/{x['id']}",
            x.get("tags", {}),
            circle_around([(c["lat"], c["lon"]) for c in corners]),
        )


def _rows(elements: Iterator[Element]) -> Iterator[Row]:
    pieces: dict[tuple[str, str], list[tuple[Profile, Profile]]] = {}
    for id_, tags, shape in elements:
        category = _category(tags)
        if "name" not in tags and "brand" not in tags:
            if (category and not id_.startswith("way")) or "shop" in tags or "amenity" in tags:
                yield id_, Dropped("no name", is_fault=False)
            continue
        profile = profile_from(_fields(tags, category, shape), f"osm:{id_}")
        if category is None:
            profile = Dropped("not a place", is_fault=False)
        elif isinstance(profile, Profile) and profile.kind in _IN_PIECES:
            earlier = pieces.setdefault((profile.kind, profile.name), [])
            if _join(profile, earlier) is not profile:
                profile = Dropped("another piece of a street or river", is_fault=False)
        yield id_, profile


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
        "lat": shape and shape.lat,
        "lon": shape and shape.lon,
        "shape_radius_km": shape and shape.radius_km,
        "population": population,
        "area_code": tags.get("nist:fips_code" if category == "county" else "ISO3166-2"),
        "category": category,
        "address": ", ".join(filter(None, address)),
        "country": tags.get("ISO3166-1") or tags.get("addr:country"),
        "popularity": sum(x for tag, x in _POPULARITY_OF_TAG.items() if tag in tags)
        + (int(population) if population.isdecimal() and len(population) < 11 else 0),
        "aliases": ";".join(tags[key] for key in _OTHER_NAMES if key in tags),
        "translations": translated_fields(tags),
        "handle": tags.get("contact:twitter"),
    }
