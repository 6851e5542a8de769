"""The routes of `jorl serve`: the playground's, and the API for every other request."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from http import HTTPStatus
from io import BufferedReader, BytesIO
from typing import cast
from urllib.parse import parse_qsl
from wsgiref.types import WSGIApplication

from bottle import Bottle, HTTPResponse, request

from jorl._core.errors import JorlError
from jorl._core.opening import PEEK_BYTES
from jorl._core.post import checked_post
from jorl._core.tables.columns import NamedFields
from jorl._core.tables.lines import BadLine
from jorl._io.batches import Work
from jorl._io.pages import render
from jorl._io.readers.files import PostFiles
from jorl._io.run import Run, encoding
from jorl._io.writers.explanation import explanation
from jorl._io.writers.formats import Format, Style, writer
from jorl._places.linker import Linker, bound_batch
from jorl._places.model import Model
from jorl._service.api import MAX_BODY_BYTES, Api, RefusedError, Reply
from jorl._service.typed_options import is_on, link_options
from jorl._service.validation import parse_request

MAX_UPLOAD_BYTES = 1_000_000_000

_NAMED_LINES = 10
_ANY_PATH = "<:re:(?s:.*)>"


@dataclass(frozen=True)
class Site:
    api: Api
    model: Model
    linker: Linker

    def application(self) -> WSGIApplication:
        app = Bottle()
        app.route("/", "GET", partial(_respond, self._playground))
        app.route("/explain", "POST", partial(_respond, self._explain))
        app.route("/report", "POST", partial(_respond, self._report))
        # The API words its own 404 and 405, as it does on Lambda.
        app.route(_ANY_PATH, ["HEAD", "ANY"], partial(_respond, self._call_api))
        return cast(WSGIApplication, app)

    def _playground(self) -> Reply:
        languages = self.model.lexicons.languages if self.model.lexicons else []
        page = render("playground.html", title="jorl", credits=(), languages=languages)
        return _page(b"".join(page))

    def _call_api(self) -> Reply:
        return self.api.respond(request.method, request.path, _body().read())

    def _explain(self) -> Reply:
        fields = parse_request(_body().read())
        near, language = fields.pop("near", None), fields.pop("language", None)
        post = checked_post(fields)
        try:
            text = explanation(self.model, post.text, near, language=language)
        except JorlError as error:
            text = str(error)
        return Reply(HTTPStatus.OK, json.dumps({"explanation": text}))

    def _report(self) -> Reply:
        query = {key.replace("_", "-"): x for key, x in parse_qsl(request.query_string)}
        name, named_lines = query.get("name", "Posts"), list[BadLine]()
        run = Run(lambda line: named_lines.extend([line][: _NAMED_LINES - len(named_lines)]))
        remarks: list[str] = []
        named, drops_reposts = NamedFields(query.get("text-field")), is_on(query, "no-retweets")
        files = PostFiles(named, warn=remarks.append, drops_reposts=drops_reposts)
        locate = is_on(query, "locate")
        style = Style(
            "locations" if locate else "places",
            title=name,
            left_out=lambda: [*run.left_out(), *remarks, *map(str, named_lines)],
        )
        link = bound_batch(self.linker, locate=locate, **link_options(query))
        work = Work(lambda: link, Format.HTML, style, drops_reposts)
        html, page = writer(Format.HTML, style), BytesIO()
        try:
            with encoding(work) as encode:
                html.write(run.count(encode(files.only(_body(), name))), page)
        except JorlError as error:
            raise JorlError(" ".join(map(str, (error, *named_lines[:1])))) from None
        return _page(page.getvalue())


def body_limit(method: str, path: str) -> int:
    """The most bytes that a request to this route may send."""
    return MAX_UPLOAD_BYTES if (method, path) == ("POST", "/report") else MAX_BODY_BYTES


def _respond(route: Callable[[], Reply]) -> HTTPResponse:
    try:
        reply = route()
    except (JorlError, ValueError) as error:
        reply = Reply.refusal(RefusedError(HTTPStatus.BAD_REQUEST, str(error)))
    return HTTPResponse(reply.body, int(reply.status), reply.headers)


def _body() -> BufferedReader:
    """The body as waitress has spooled it. Bottle's `request.body` would copy it."""
    return BufferedReader(request.environ["wsgi.input"], PEEK_BYTES)


def _page(html: bytes) -> Reply:
    return Reply(HTTPStatus.OK, html.decode(), {"Content-Type": "text/html; charset=utf-8"})
