"""An S3 on loopback that fails as it is told, which moto cannot."""

import hashlib
import socket
import struct
import threading
from collections import defaultdict
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

_STATUSES = {
    "AccessDenied": 403,
    "NoSuchKey": 404,
    "ConditionalRequestConflict": 409,
    "PreconditionFailed": 412,
    "SlowDown": 503,
}


class FaultyS3(ThreadingHTTPServer):
    """Each request for a key takes the first of its `faults`, if any is left.

    A fault is an error's code, "no range", "broken error", or how a reply stops ("close", "reset"
    or "stall") with the number of bytes sent before. None lets a request pass.
    """

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.versions, self.faults, self.ranges = (defaultdict(list) for _ in range(3))
        self.recovered = threading.Event()  # ends each stall

    def handle_error(self, *_):
        """Clients hang up when they seek."""


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_PUT(self):
        data = self.rfile.read(int(self.headers["Content-Length"]))
        if fault := self._fault():
            return self._refuse(fault)
        self.server.versions[self._key].append(data)
        return self._reply(200, b"", {"ETag": _etag(data)})

    def do_GET(self):
        fault, versions = self._fault(), self.server.versions[self._key]
        self.server.ranges[self._key].append(asked := self.headers["Range"])
        if fault == "broken error":
            return self._reply(500, b"<Error></Error>", {}, ("close", 3))
        if fault in _STATUSES or not versions:
            return self._refuse(fault or "NoSuchKey")
        (version,) = parse_qs(urlsplit(self.path).query).get("versionId", [len(versions) - 1])
        headers = {"ETag": _etag(data := versions[int(version)]), "x-amz-version-id": version}
        if self.headers["If-Match"] not in (None, headers["ETag"]):
            return self._refuse("PreconditionFailed")
        if fault == "no range":
            return self._reply(200, data, headers)
        start = int(asked.removeprefix("bytes=").removesuffix("-")) if asked else 0
        return self._reply(206 if asked else 200, data[start:], headers, fault)

    @property
    def _key(self):
        return urlsplit(self.path).path.split("/", 2)[-1]

    def _fault(self):
        faults = self.server.faults[self._key]
        return faults.pop(0) if faults else None

    def _refuse(self, code):
        self._reply(_STATUSES[code], f"<Error><Code>{code}</Code></Error>".encode(), {})

    def _reply(self, status, body, headers, fault=None):
        how, sent = fault or (None, len(body))
        self.send_response_only(status)
        for name, value in (headers | {"Content-Length": len(body)}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body[:sent])
        self.close_connection = how in ("close", "reset")
        if how == "stall":
            self.server.recovered.wait()
            self.wfile.write(body[sent:])
        elif how == "reset":
            self.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
            self.connection.close()


def _etag(data):
    return f'"{hashlib.md5(data).hexdigest()}"'
