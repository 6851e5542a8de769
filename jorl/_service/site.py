"""The routes of `jorl serve`: the playground's, and the API for every other request."""

import json
from collections.abc import Callable, Mapping
from functools import partial
from http import HTTPStatus
from io import BufferedReader
from threading import Thread
from typing import cast
from urllib.parse import parse_qsl
from wsgiref.types import WSGIApplication

from bottle import Bottle, HTTPResponse, request

from jorl._core.errors import JorlError
from jorl._core.opening import PEEK_BYTES
from jorl._core.post import checked_point, checked_post
from jorl._io.basemap import BaseMap
from jorl._io.pages import render
from jorl._io.writers.explanation import explanation
from jorl._io.writers.formats import Style
from jorl._places.linker import Linker
from jorl._places.model import Model
from jorl._places.scope import Scope
from jorl._service import upload
from jorl._service.api import MAX_BODY_BYTES, Api, RefusedError, Reply
from jorl._service.origins import read_origin
from jorl._service.place_search import PlaceSearch
from jorl._service.validation import parse_request

MAX_UPLOAD_BYTES = 1_000_000_000

_MOST_DISTRICTS = 200
_ANY_PATH = "<:re:(?s:.*)>"


class Site:
    def __init__(self, api: Api, model: Model, linker: Linker, files: Mapping[str, object]) -> None:
        """`files` are the options that named the model, its gazetteers and its rules."""
        self._style = Style(options=files, gazetteer=lambda: model.gazetteer)
        self._api, self._model, self._linker = api, model, linker
        self._search, self._scope = PlaceSearch(model), Scope(model.gazetteer)
        self._base_map = BaseMap(model.gazetteer)

    def application(self) -> WSGIApplication:
        app = Bottle()
        routes: list[tuple[str, str, Callable[[], Reply]]] = [
            ("GET", "/", self._playground),
            ("GET", "/basemap", lambda: _json(self._base_map.answer(_query()))),
            ("GET", "/districts", self._districts),
            ("GET", "/origin", self._origin),
            ("GET", "/places", lambda: _json(self._search.answer(_query()))),
            ("POST", "/explain", self._explain),
            (
                "POST",
                "/report",
                lambda: upload.report(self._linker, self._style, _body(), _query()),
            ),
        ]
        for method, path, route in routes:
            app.route(path, method, partial(_respond, route))
        # The API words its own 404 and 405, as it does on Lambda.
        app.route(_ANY_PATH, ["HEAD", "ANY"], partial(_respond, self._call_api))
        return cast(WSGIApplication, app)

    def _playground(self) -> Reply:
        Thread(target=self._search.prepare, daemon=True).start()  # the API alone never needs it
        page = render(
            "playground.html",
            title="jorl",
            credits=(),
            languages=self._model.lexicons.languages if self._model.lexicons else [],
            has_entities=self._api.entities() is not None,
            home=self._base_map.home(),
            most_bytes=MAX_UPLOAD_BYTES,
        )
        html = b"".join(page).decode()
        return Reply(HTTPStatus.OK, html, {"Content-Type": "text/html; charset=utf-8"})

    def _call_api(self) -> Reply:
        return self._api.respond(request.method, request.path, _body().read())

    def _origin(self) -> Reply:
        point, place = read_origin(_query().get("q", ""), self._scope)
        if place:
            return _json({"point": point, "place": place.to_dict()})
        return _json({"point": point, "district": self._base_map.districts([point])[0]})

    def _districts(self) -> Reply:
        points = map(checked_point, _query().get("points", "").split(";")[:_MOST_DISTRICTS])
        return _json({"districts": self._base_map.districts(filter(None, points))})

    def _explain(self) -> Reply:
        fields = parse_request(_body().read())
        near, language = fields.pop("near", None), fields.pop("language", None)
        post = checked_post(fields)
        try:
            text = explanation(self._model, post.text, near, language=language)
        except JorlError as error:
            text = str(error)
        return _json({"explanation": text})


def body_limit(method: str, path: str) -> int:
    """The most bytes that a request to this route may send."""
    return MAX_UPLOAD_BYTES if (method, path) == ("POST", "/report") else MAX_BODY_BYTES


def _respond(route: Callable[[], Reply]) -> HTTPResponse:
    try:
        reply = route()
    except (JorlError, ValueError) as error:
        reply = Reply.refusal(RefusedError(HTTPStatus.BAD_REQUEST, str(error)))
    return HTTPResponse(reply.body, int(reply.status), reply.headers)


def _query() -> dict[str, str]:
    return {key.replace("_", "-"): x for key, x in parse_qsl(request.query_string)}


def _body() -> BufferedReader:
    """The body as waitress has spooled it. Bottle's `request.body` would copy it."""
    return BufferedReader(request.environ["wsgi.input"], PEEK_BYTES)


def _json(fields: object) -> Reply:
    return Reply(HTTPStatus.OK, json.dumps(fields))
