import json

from jorl._gazetteer.sources.building import Build


def write(folder, name, content):
    if not isinstance(content, str | bytes):
        content = json.dumps(content, indent=1)
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder / name


def built(*sources, **options):
    """The gazetteer's rows by id, the gazetteer and the report."""
    gazetteer, report = Build(sources, **options).run()
    links = map(gazetteer.stored_link, range(len(gazetteer)))
    return {link.id: link for link in links}, gazetteer, report


def ids_named(gazetteer, name):
    return [gazetteer.link(row).id for row, _ in gazetteer.places.rows_named(name)]


def geonames_line(id_, name, feature, codes, lat=1.5, lon=2.5, population=0, others=""):
    """`feature` is as in "P.PPL", and `codes` as in "CA.01": a country, then its divisions."""
    country, *admin = [*codes.split("."), "", "", "", ""][:5]
    cells = [id_, name, name, others, lat, lon, *feature.split("."), country, "", *admin]
    return "\t".join(map(str, [*cells, population, "", 0, "UTC", "2020-01-01"])) + "\n"
