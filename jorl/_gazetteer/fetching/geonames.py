"""GeoNames' dumps, as https://download.geonames.org/export/dump/readme.txt describes them."""

import os
import re
import shlex
import sys
from pathlib import Path
from zipfile import is_zipfile

from jorl._core.errors import GazetteerError, JorlError
from jorl._core.members import open_members
from jorl._core.opening import PEEK_BYTES
from jorl._gazetteer.codes import alpha_2
from jorl._gazetteer.fetching.cache import DamagedFileError, Download
from jorl._gazetteer.fetching.server import Server
from jorl._gazetteer.fetching.transfer import Receipt
from jorl._gazetteer.gazetteer import Gazetteer
from jorl._gazetteer.sources.geonames import is_geonames

PUBLISHER = "https://download.geonames.org"
CREDIT = "Data from GeoNames (https://www.geonames.org), under CC BY 4.0."
ALL = "allCountries"
SIZE_OF_ALL = "All of GeoNames takes about 30 GB of memory to build; a country takes far less."
_MEMORY_PER_ROW = 2200  # bytes, at the peak of a build


def dump(country: str, server: Server, world: Gazetteer) -> Download:
    """The dump of a country, given by its ISO code or its name, or of "all"."""
    name = f"{_file_stem(country, world)}.zip"
    urls = server.addresses(f"export/dump/{name}", [name, f"dump/{name}", f"geonames/{name}"])
    advice = "Check the country's ISO code" + server.is_mirror * f", and put {name} on the mirror"
    return Download(server, name, urls, _check, f"{advice}.")


def check_memory(files: list[Path]) -> None:
    """Refuse dumps whose build the system would kill, many minutes in and with no message."""
    rows = sum(map(_row_count, files))
    if rows * _MEMORY_PER_ROW > (memory := _memory_bytes()):
        raise GazetteerError(
            f"Building {rows:,} rows takes about {rows * _MEMORY_PER_ROW / 1e9:.0f} GB of memory, "
            f"and this machine has {memory / 1e9:.0f}. Fetch fewer countries, or build a part of "
            f"the download: jorl gazetteer build world {shlex.join(map(str, files))} "
            "--min-popularity 1 -o FILE"
        )


def _row_count(file: Path) -> int:
    """Of the zip's dumps. Reading one to its end checks its CRC."""
    rows = 0
    with open_members(file, failure=GazetteerError) as found:
        for stream in (member.raw for member in found):
            if is_geonames(stream.peek()[:PEEK_BYTES].decode("utf-8-sig", "replace")):
                rows += sum(1 for _ in stream)
    return rows


def _memory_bytes() -> float:
    if sys.platform == "win32":
        return float("inf")
    return os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")


def _file_stem(country: str, world: Gazetteer) -> str:
    if country.lower() in ("all", ALL.lower()):
        return ALL
    if re.fullmatch("[A-Z]{2}", code := alpha_2(country)):
        return code
    links = (world.link(row) for row, _ in world.places.rows_named(country))
    named = {x.country: x.name for x in links if x.kind == "country" and x.country}
    if len(named) == 1:
        return next(iter(named))
    choices = " or ".join(f"geonames:{code} ({name})" for code, name in sorted(named.items()))
    raise GazetteerError(
        f"{country!r} names several countries; give {choices}."
        if named
        else f"{country!r} is no country; give an ISO code, as in geonames:CA, or geonames:all."
    )


def _check(file: Path, receipt: Receipt, is_new: bool) -> str:
    try:
        rows = _row_count(file) if is_zipfile(file) else None
    except GazetteerError:
        rows = None
    except JorlError:  # it is whole, but has nothing to read
        rows = 0
    if not rows:
        raise DamagedFileError(
            "it holds no GeoNames dump" if rows == 0 else "it is not a whole zip file"
        )
    return f"Checked {'its length and ' if receipt.length else ''}the zip's CRC."
