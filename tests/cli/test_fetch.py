from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from jorl import Linker
from tests.gazetteer.fetching.mirror import Mirror, canada, extract, running
from tests.support import jorl


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


def test_a_plain_folder_ends_in_villages_and_corners_that_the_world_lacks(tmp_path, linker):
    (tmp_path / "CA.zip").write_bytes(canada())
    (tmp_path / "alberta-latest.osm.pbf").write_bytes(extract(tmp_path))
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with running(HTTPServer(("127.0.0.1", 0), handler)) as server:
        options = ("-o", tmp_path / "g", "--mirror", f"http://127.0.0.1:{server.server_port}")
        done = jorl("gazetteer", "fetch", "geonames:CA", "osm:alberta", *options)
    assert done.returncode == 0 and done.stdout == ""
    assert "CC BY 4.0" in done.stderr and "OpenStreetMap contributors" in done.stderr
    assert len(list(tmp_path.glob("cache/jorl/*/CA.zip"))) == 1

    merged = Linker.load(gazetteers=[tmp_path / "g"])
    for village, id_ in (("Pemmerly", "geonames:90000001"), ("Quillhaven", "osm:node/2")):
        text = f"Flooding in {village} tonight"
        assert not any(mention.link for mention in linker.link(text).mentions)
        [link] = (mention.link for mention in merged.link(text).mentions)
        assert (link.id, link.admin1, link.country_name) == (id_, "Alberta", "Canada")
    text = "Flights from Calgary to Oslo are cancelled"
    links, links_before = ([x.link for x in y.link(text).mentions] for y in (merged, linker))
    assert [(x.id, x.lat, x.lon) for x in links] == [(x.id, x.lat, x.lon) for x in links_before]
    assert len(links) == 2
    corner = merged.link("Crash on Elm St at Oak Ave", locate=True).location
    assert (corner.method, corner.lat, corner.lon) == ("junction", 51.04, -114.07)


def test_a_cut_off_download_leaves_the_earlier_output(tmp_path):
    (tmp_path / "g").write_text("earlier")
    with running(Mirror()) as mirror:
        mirror.files["export/dump/CA.zip"], mirror.cuts = canada(), [200, 0]
        options = ("-o", tmp_path / "g", "--mirror", mirror.url, "--cache", tmp_path / "own")
        done = jorl("gazetteer", "fetch", "geonames:CA", *options)
    assert done.returncode == 2 and "again to resume" in done.stderr
    assert (tmp_path / "g").read_text() == "earlier"
    assert [x.name for x in tmp_path.glob("own/*/*.part")] == ["CA.zip.part"]


@pytest.mark.parametrize("output", ["missing/g", ".", "x" * 300])
def test_an_output_that_cannot_be_written_is_said_first(tmp_path, output):
    with running(Mirror()) as mirror:
        options = ("-o", tmp_path / output, "--mirror", mirror.url)
        done = jorl("gazetteer", "fetch", "geonames:CA", *options)
    assert done.returncode == 2 and "Cannot write" in done.stderr and mirror.requests == []
