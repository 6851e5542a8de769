"""The map's close-up detail: `python -m recipes.base_map NATURAL_EARTH`."""

import lzma
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import msgpack
import numpy as np
import shapely
import typer
from shapely.geometry import shape

from jorl._gazetteer.columns import Columns
from jorl._gazetteer.gazetteer import Gazetteer
from jorl._io.basemap.cells import CELL_DEGREES, CELLS, COLUMNS, ROWS, Key, key_at
from jorl._io.basemap.polyline import encode
from jorl._kernel.core import Kind
from recipes.world.sources import census_counties, shapes

# In degrees. People zoom in on cities, so the cells of those are drawn finer.
_CITY_UNIT, _RURAL_UNIT, _POLAR_UNIT = 0.002, 0.01, 0.04
_POLAR_LATITUDES = -56, 66
_LARGE_CITY = 78  # in prominence
_CITY_REACH = 0.25
_MARGIN = 0.2
# By layer, how many units a line may be moved to simplify it.
_TOLERANCES = {"land": 0.7, "urban": 3, "rivers": 1.5, "borders": 1, "states": 2, "roads": 1.2}
_FILLED = ("land", "urban")
_LEAST_URBAN_KM2 = 30
_MAIN_ROADS = ("Freeway", "Tollway", "Primary")


def _layer(
    natural_earth: Path, name: str, wanted: Callable[[dict[str, Any]], bool] = bool
) -> list[Any]:
    return [shape(x) for fields, x in shapes(natural_earth, name) if x.points and wanted(fields)]


def _land(natural_earth: Path) -> Any:
    """With the US Census Bureau's shores, which are twenty times as fine."""
    us, others = (
        shapely.union_all(shapely.make_valid(_layer(natural_earth, "admin_0_countries_lakes", x)))
        for x in (lambda x: x["adm0_a3"] == "USA", lambda x: x["adm0_a3"] != "USA")
    )
    counties = shapely.union_all(shapely.make_valid([shape(x) for _, x in census_counties()]))
    # The two sources' borders differ a little, which would leave slivers of sea.
    border = us.intersection(others.intersection(us.simplify(0.02).buffer(0.1)).buffer(0.03))
    lakes = shapely.union_all(shapely.make_valid(_layer(natural_earth, "lakes")))
    return shapely.union_all([others, counties, border]).difference(lakes)


def _state_borders(natural_earth: Path) -> list[Any]:
    """The edges that two states share, in the countries whose states the outlines have."""
    large = {"AUS", "BRA", "CAN", "CHN", "IDN", "IND", "RUS", "USA", "ZAF"}
    states = _layer(
        natural_earth, "admin_1_states_provinces_lakes", lambda x: x["adm0_a3"] in large
    )
    edges = shapely.boundary(states)
    pairs = shapely.STRtree(edges).query(edges)
    first, second = pairs[:, pairs[0] < pairs[1]]
    return list(shapely.intersection(edges[first], edges[second]))


def _city_cells() -> set[Key]:
    columns = Columns(Gazetteer.world())
    cities = (x for x in columns.rows_of_kind(Kind.CITY) if columns.prominence[x] >= _LARGE_CITY)
    reach = -_CITY_REACH, _CITY_REACH
    points = map(columns.point, cities)
    return {key_at(lat + x, lon + y) for lat, lon in points for x in reach for y in reach}


def _lines(tree: Any, box: Any, layer: str, unit: float) -> Iterator[Any]:
    def cut(shapes: Any, frame: Any) -> Any:
        return shapely.get_parts(shapely.get_parts(shapely.intersection(shapes, frame)))

    parts = cut(tree.geometries[tree.query(box)], box.buffer(_MARGIN, join_style="mitre"))
    if layer not in _FILLED:
        lines = list(parts[shapely.length(parts) > 0])
        parts = shapely.get_parts(shapely.line_merge(shapely.MultiLineString(lines)))
    # Simplified before the last cut, so that neighbouring cells meet with no gap.
    parts = cut(shapely.make_valid(shapely.simplify(parts, _TOLERANCES[layer] * unit)), box)
    if layer in _FILLED:
        parts = shapely.get_rings(parts[shapely.area(parts) > 4 * unit**2])
    yield from map(shapely.get_coordinates, parts[shapely.length(parts) > 0])


def _cell(key: Key, layers: dict[str, Any], unit: float) -> dict[str, Any]:
    corner = np.array([key[1] * CELL_DEGREES - 180, key[0] * CELL_DEGREES - 90])
    box = shapely.box(*corner, *(corner + CELL_DEGREES))
    found = {}
    for layer, tree in layers.items():
        points = _lines(tree, box, layer, unit)
        lines = [encode((x - corner)[:, ::-1].tolist(), unit) for x in points]
        if lines:
            found[layer] = lines
    return found and {"unit": unit, **found}


def main(natural_earth: Path) -> None:
    def is_road(fields: dict[str, Any]) -> bool:
        return bool(fields["featurecla"] == "Road" and fields["continent"] != "North America")

    urban = _layer(natural_earth, "urban_areas", lambda x: x["area_sqkm"] >= _LEAST_URBAN_KM2)
    layers = {
        "land": shapely.get_parts(_land(natural_earth)),
        "urban": shapely.make_valid(urban),
        "rivers": _layer(natural_earth, "rivers_lake_centerlines"),
        "borders": _layer(natural_earth, "admin_0_boundary_lines_land"),
        "states": _state_borders(natural_earth),
        "roads": _layer(natural_earth, "roads", is_road)
        + _layer(natural_earth, "roads_north_america", lambda x: x["type"] in _MAIN_ROADS),
    }
    cities, rows = _city_cells(), []
    for row in range(ROWS):
        south = row * CELL_DEGREES - 90
        band = shapely.box(-180, south - _MARGIN, 180, south + CELL_DEGREES + _MARGIN)
        # Cutting a continent to the row first saves cutting it whole for each cell.
        land = shapely.get_parts(shapely.intersection(layers["land"], band))
        trees = {name: shapely.STRtree(x) for name, x in (layers | {"land": land}).items()}
        unit = _RURAL_UNIT if _POLAR_LATITUDES[0] <= south < _POLAR_LATITUDES[1] else _POLAR_UNIT
        keys = [(row, column) for column in range(COLUMNS)]
        cells = [_cell(x, trees, _CITY_UNIT if x in cities else unit) for x in keys]
        rows.append(lzma.compress(msgpack.packb(cells), preset=6 | lzma.PRESET_EXTREME))
    CELLS.write_bytes(msgpack.packb(rows))


if __name__ == "__main__":
    typer.run(main)
