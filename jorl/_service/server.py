"""Runs a site with waitress on loopback, and refuses other sites' pages and large bodies."""

import logging
import sys
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from http import HTTPStatus
from typing import Any, Protocol
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from waitress import wasyncore
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.server import TcpWSGIServer
from waitress.task import ThreadedTaskDispatcher
from waitress.utilities import Error

from jorl._service.api import RefusedError, Reply, check_size
from jorl._service.site import body_limit

HOST = "127.0.0.1"

_LOCAL_NAMES = (HOST, "localhost")
_THREADS = 16
_IDLE_SECONDS = 60
_DRAINED_BYTES = 2**25  # of a refused body, so that its sender gets to read why
# Not a policy's `frame-ancestors`, which a report in the page's own frame would inherit.
_GUARDS = [("X-Frame-Options", "DENY"), ("X-Content-Type-Options", "nosniff")]

BodyLimit = Callable[[str, str], int]  # the most bytes for a method and a path


class Site(Protocol):
    def application(self) -> WSGIApplication: ...


class Server:
    """Listens from its creation, which raises OSError if the port cannot be had."""

    def __init__(self, site: Site, port: int, limit: BodyLimit = body_limit) -> None:
        # Else each request that waits for a thread prints a warning.
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        self._sockets: dict[int, Any] = {}
        self._threads = ThreadedTaskDispatcher()
        try:
            server = TcpWSGIServer(
                partial(_unframed, site.application()),
                self._sockets,
                host=HOST,
                port=port,
                dispatcher=self._threads,
                channel_timeout=_IDLE_SECONDS,
                max_request_body_size=sys.maxsize,  # each route has its own limit
                log_socket_errors=False,
            )
        except OSError:
            self.close()  # waitress leaves the socket open that it could not bind
            raise

        class Parser(_GuardedParser):
            body_limit = staticmethod(limit)

        class Channel(HTTPChannel):
            parser_class = Parser

        server.channel_class = Channel
        self.port = int(server.getsockname()[1])

    def run(self) -> None:
        """Serves until Ctrl-C or SIGTERM. Waitress's `run` would hide them from the exit status."""
        self._threads.set_thread_count(_THREADS)
        wasyncore.loop(timeout=1, map=self._sockets)

    def close(self) -> None:
        wasyncore.close_all(self._sockets)


class _GuardedParser(HTTPRequestParser):
    """Refuses a request by its headers, as waitress stores a whole body before Bottle sees any."""

    # Missing or mistyped in waitress's stubs.
    command: Any
    path: str

    body_limit: BodyLimit

    def parse_header(self, header_plus: bytes) -> None:
        super().parse_header(header_plus)
        try:
            _check_origin(self.headers)
            if self.chunked or "TRANSFER_ENCODING" in self.headers:
                raise RefusedError(HTTPStatus.LENGTH_REQUIRED, "send a Content-Length")
            check_size(self.content_length, self.body_limit(self.command, self.path))
        except RefusedError as error:
            self.error = _Refusal(error)
            if self.chunked or self.expect_continue or self.content_length > _DRAINED_BYTES:
                self.completed, self.expect_continue = True, False


class _Refusal(Error):
    """A waitress error whose response is the API's JSON."""

    def __init__(self, error: RefusedError) -> None:
        super().__init__(str(error))
        self._status, self._reply = f"{error.status} {error.status.phrase}", Reply.refusal(error)

    def to_response(self, ident: str | None = None) -> tuple[str, list[tuple[str, str]], Any]:
        return self._status, list(self._reply.headers.items()), self._reply.body.encode()


def _unframed(
    application: WSGIApplication, environ: WSGIEnvironment, start: StartResponse
) -> Iterable[bytes]:
    """In another site's frame, a page could be made to take its visitor's clicks and keys."""

    def guarded(status: str, headers: list[tuple[str, str]], exc_info: Any = None) -> Any:
        return start(status, [*headers, *_GUARDS], exc_info)

    return application(environ, guarded)


def _check_origin(headers: Mapping[str, str]) -> None:
    """Refuses another site's page, which could use this server through its visitor's browser."""
    host = headers.get("HOST", HOST)
    # An image or a script is fetched with no Origin. A link to the page may be followed.
    is_foreign = headers.get("SEC_FETCH_SITE") in ("cross-site", "same-site")
    if (
        host.partition(":")[0] not in _LOCAL_NAMES
        or (is_foreign and headers.get("SEC_FETCH_DEST") != "document")
        or headers.get("ORIGIN", f"http://{host}") != f"http://{host}"
    ):
        raise RefusedError(HTTPStatus.FORBIDDEN, f"only {HOST} and its own pages are served")
