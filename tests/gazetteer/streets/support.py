"""Small maps, drawn in metres north and east of one point."""

from jorl import Linker
from jorl._gazetteer.gazetteer import Gazetteer
from jorl._gazetteer.sources.building import Build
from jorl._kernel.core import haversine_km
from tests.gazetteer.sources.support import write

ORIGIN = (51.04, -114.07)  # in Calgary


def point(north, east):
    return round(ORIGIN[0] + north / 111_195, 7), round(ORIGIN[1] + east / 69_917, 7)


def metres_from(location, north, east):
    return 1000 * haversine_km(location.lat, location.lon, *point(north, east))


def feature(name, *corners, **properties):
    geometry = {"type": "LineString", "coordinates": [point(*x)[::-1] for x in corners]}
    return {"type": "Feature", "properties": {"name": name, **properties}, "geometry": geometry}


def geojson(folder, *features, name="map.geojson"):
    return write(folder, name, {"type": "FeatureCollection", "features": features})


def way(name, *corners, highway="residential", **tags):
    """Equal corners are one node, unless one has a third number."""
    return corners, {"highway": highway, **({"name": name} if name else {}), **tags}


def overpass(folder, *ways, has_geometry=False):
    ids = {corner: at for at, corner in enumerate({x: 0 for w, _ in ways for x in w}, 1)}

    def position(corner):
        return dict(zip(("lat", "lon"), point(*corner[:2]), strict=True))

    nodes = [{"type": "node", "id": id_, **position(x)} for x, id_ in ids.items()]
    elements = [] if has_geometry else nodes
    for id_, (corners, tags) in enumerate(ways, 1):
        drawn = {"geometry": list(map(position, corners))} if has_geometry else {}
        tags = {key: value for key, value in tags.items() if value}
        elements.append(
            {"type": "way", "id": id_, "nodes": [ids[x] for x in corners], "tags": tags, **drawn}
        )
    return write(folder, "map.json", {"elements": elements})


def linker_of(*sources, **options):
    path = next(x for x in sources if not isinstance(x, Gazetteer)).with_name("built.gazetteer")
    Build(sources, **options).run()[0].save(path)
    return Linker.load(gazetteers=path)


def spot(linker, text, **options):
    """The post's crossing or stretch."""
    location = linker.link(text, locate=True, **options).location
    return location if location and location.method in ("junction", "between") else None


def crossings(gazetteer):
    """The two names of each, in order."""
    streets = gazetteer.streets
    everything = frozenset(range(len(streets)))
    found = {at: pair for *pair, at in gazetteer.street_index.crossings(everything, everything)}
    return sorted(
        tuple(sorted(gazetteer.link(streets.row(x)).name for x in pair)) for pair in found.values()
    )
