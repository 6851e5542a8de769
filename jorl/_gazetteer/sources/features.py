"""Records with named properties: GeoJSON and Parquet, and so Overture's and Foursquare's places."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, BinaryIO

from jorl._core.errors import GazetteerError
from jorl._core.nested import dig
from jorl._gazetteer.sources.centrelines import readings_from
from jorl._gazetteer.sources.columns import Columns, missing_columns
from jorl._gazetteer.sources.geometry import Circle, circle_of_box
from jorl._gazetteer.sources.rows import Dropped, Reading
from jorl._gazetteer.sources.translated import language_of_field, translated_fields
from jorl._gazetteer.streets.ways import WAY_TAGS

_OVERTURE_COLUMNS = (
    *("id", "names", "taxonomy", "categories", "basic_category", "addresses", "brand"),
    "operating_status",
)
_BATCH_ROWS = 8192
_MOST_PROPERTIES = 10_000


def read_geojson(
    features: Iterable[Any], source: str, columns: Columns, ids: Iterator[str]
) -> Iterator[Reading]:
    seen: dict[str, None] = {}
    for number, feature in enumerate(features, 1):
        match feature:
            case {"geometry": geometry, "properties": dict() | None as properties}:
                where, record = "feature", dict(properties or {})
                if record.get("id") in (None, ""):
                    record["id"] = feature.get("id")
            case dict():  # a plain record, with its own lat and lon
                where, record, geometry = "record", feature, None
            case _:
                next(ids)
                yield f"feature {number}", Dropped("not a JSON object")
                continue
        seen |= dict.fromkeys(record) if len(seen) < _MOST_PROPERTIES else {}
        fields = _fields(record, columns, geometry)
        yield from readings_from(f"{where} {number}", fields, next(ids), record)
    # Features need not agree on their properties, so only the end shows that none has one.
    absent = columns.missing({"name", "position", *columns.match(seen)})
    if absent and 0 < len(seen) < _MOST_PROPERTIES:
        raise missing_columns(source, absent, ", ".join(seen))


def read_parquet(
    file: BinaryIO, source: str, columns: Columns, ids: Iterator[str]
) -> Iterator[Reading]:
    import pyarrow
    from pyarrow.parquet import ParquetFile

    try:
        table = ParquetFile(file)
        header = table.schema_arrow.names
        matched = columns.match(header)
        given = {*matched, *(("name",) if "names" in header else ())}
        if missing := columns.missing(given):
            raise missing_columns(source, missing, ", ".join(header))
        wanted = {*matched.values(), *_OVERTURE_COLUMNS, *WAY_TAGS, "geometry", "bbox"}
        wanted.update(filter(language_of_field, header))
        batches = table.iter_batches(_BATCH_ROWS, columns=[x for x in header if x in wanted])
        for number, record in enumerate((x for batch in batches for x in batch.to_pylist()), 1):
            geometry = record.get("geometry")
            fields = _fields(record, columns, geometry if isinstance(geometry, bytes) else None)
            fields["shape"] = None if geometry else _box_circle(record.get("bbox"))
            yield from readings_from(f"row {number}", fields, next(ids), record)
    except pyarrow.ArrowException as error:
        raise GazetteerError(f"{source} is cut off or damaged ({error}).") from None


def _fields(record: Mapping[str, Any], columns: Columns, geometry: object) -> dict[str, Any]:
    present = [column for column, value in record.items() if value is not None]
    fields = {field: record[column] for field, column in columns.match(present).items()}
    fields["translations"] = translated_fields(record)
    if isinstance(record.get("names"), dict):
        fields |= _overture_fields(record)
    fields["geometry"] = geometry
    return fields


def _overture_fields(record: Mapping[str, Any]) -> dict[str, Any]:
    names, address = record["names"], dig(record.get("addresses"), 0)
    translated = names.get("common") or {}  # Parquet gives a map as pairs
    pairs = translated.items() if isinstance(translated, dict) else translated
    category = dig(record, "taxonomy.primary") or dig(record, "categories.primary")
    rules = names.get("rules")
    return {
        "name": names.get("primary"),
        "category": [category, record.get("basic_category")],
        "address": dig(address, "freeform"),
        "country": dig(address, "country"),
        "closed": record.get("operating_status") == "permanently_closed",
        "aliases": [
            dig(record, "brand.names.primary"),
            *(dig(rule, "value") for rule in (rules if isinstance(rules, list) else ())),
        ],
        "variants": [dig(pair, 1) for pair in pairs] if isinstance(pairs, Iterable) else [],
    }


def _box_circle(box: Any) -> Circle | None:
    match box:
        case {"xmin": float(west), "ymin": float(south), "xmax": float(east), "ymax": float(north)}:
            return circle_of_box(south, west, north, east)
    return None
