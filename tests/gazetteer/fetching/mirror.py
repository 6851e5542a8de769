"""A mirror on loopback that can misbehave, and made-up files in the publishers' formats."""

import hashlib
import io
import json
import threading
import zipfile
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import osmium

from tests.gazetteer.sources.support import geonames_line

ALBERTA = "north-america/canada/alberta-latest.osm.pbf"
INDEX = "index-v1-nogeom.json"


class Mirror(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.files = {}  # by path: bytes, a status, or where to redirect
        self.requests = []  # each one's path and headers
        self.cuts = []  # after how many bytes each of the next bodies ends
        self.ignored = set()  # headers of requests
        self.withheld = set()  # headers of responses
        self.stalls = False
        self.stopped = threading.Event()

    def paths(self):
        return [path for path, _ in self.requests]


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        mirror = self.server
        mirror.requests.append((self.path[1:], dict(self.headers)))
        asked = {key: x for key, x in self.headers.items() if key not in mirror.ignored}
        body = mirror.files.get(self.path[1:], 404)
        if isinstance(body, int):
            return self._answer(body, {})
        if isinstance(body, str):
            return self._answer(302, {"Location": body})
        version = hashlib.sha256(body).hexdigest()
        headers = {"ETag": f'"{version}"', "Last-Modified": f"day {version[:8]}"}
        if asked.get("If-None-Match") == headers["ETag"]:
            return self._answer(304, headers)
        if "Range" in asked and asked.get("If-Range", headers["ETag"]) in headers.values():
            start = int(asked["Range"].removeprefix("bytes=").rstrip("-"))
            if start >= len(body):
                return self._answer(416, {})
            headers["Content-Range"] = f"bytes {start}-{len(body) - 1}/{len(body)}"
            return self._answer(206, headers, body[start:])
        return self._answer(200, headers, body)

    def _answer(self, status, headers, body=b""):
        mirror = self.server
        self.send_response(status)
        for key, value in {**headers, "Content-Length": len(body)}.items():
            if key not in mirror.withheld:
                self.send_header(key, value)
        self.end_headers()
        with suppress(ConnectionError):
            self.wfile.write(body[: mirror.cuts.pop(0)] if body and mirror.cuts else body)
        if mirror.stalls:
            mirror.stopped.wait()

    def log_message(self, *_):
        pass


@contextmanager
def running(server):
    with server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            getattr(server, "stopped", threading.Event()).set()
            server.shutdown()


def zipped(members):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, text in members.items():
            archive.writestr(zipfile.ZipInfo(name), text)
    return stream.getvalue()


def canada(village="Pemmerly"):
    lines = [
        geonames_line(90000001, village, "P.PPL", "CA.01", 51.16, -114.85),
        geonames_line(5913490, "Calgary", "P.PPL", "CA.01", 51.05, -114.085, 1_300_000),
        geonames_line(5883102, "Alberta", "A.ADM1", "CA.01", 52.28, -117.47, 4_000_000),
        geonames_line(6251999, "Canada", "A.PCLI", "CA.00", 60, -113.6, 37_000_000),
    ]
    return zipped({"readme.txt": "The format is tab-delimited text.", "CA.txt": "".join(lines)})


def extract(folder):
    nodes = [
        ((-114.06, 51.046), {"name": "Calgary", "place": "city"}),
        ((-113.2, 50.9), {"name": "Quillhaven", "place": "hamlet"}),
        *((corner, {}) for corner in ((-114.07, 51.04), (-114.06, 51.04), (-114.07, 51.05))),
    ]
    with osmium.SimpleWriter(folder / "made.osm.pbf", overwrite=True) as writer:
        for id_, (location, tags) in enumerate(nodes, 1):
            writer.add_node(osmium.osm.mutable.Node(id=id_, location=location, tags=tags))
        for id_, name in ((1, "Elm Street"), (2, "Oak Avenue")):
            tags = {"name": name, "highway": "residential"}
            writer.add_way(osmium.osm.mutable.Way(id=id_, nodes=[3, 3 + id_], tags=tags))
    return (folder / "made.osm.pbf").read_bytes()


def md5_file(data):
    return f"{hashlib.md5(data).hexdigest()}  alberta-latest.osm.pbf\n".encode()


def index(host):
    regions = [
        ("europe", "Europe", None, "europe"),
        ("alberta", "Alberta", "canada", "north-america/canada/alberta"),
        ("quebec", "Québec", "canada", "north-america/canada/quebec"),
        ("georgia", "Georgia", "europe", "europe/georgia"),
        ("us/georgia", "Georgia", "north-america", "north-america/us/georgia"),
        ("us/new-york", "us/new-york", "north-america", "north-america/us/new-york"),
        ("opolskie", "Opolskie<br />(Opole Voivodeship)", "poland", "europe/poland/opolskie"),
    ]
    rows = [
        {"id": id_, "name": name, "parent": parent, "urls": {"pbf": f"{host}/{x}-latest.osm.pbf"}}
        for id_, name, parent, x in regions
    ]
    rows.append({"id": "no-extract", "name": "No extract", "urls": {}})
    features = [{"type": "Feature", "properties": row} for row in rows]
    return json.dumps({"type": "FeatureCollection", "features": features}).encode()
