"""The routes of `jorl review`."""

import json
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http import HTTPStatus
from threading import Thread
from typing import Any, cast
from urllib.parse import parse_qsl
from wsgiref.types import WSGIApplication

import msgspec
from bottle import Bottle, HTTPResponse, request

from jorl._core.errors import JorlError
from jorl._gazetteer.lookup import Lookup
from jorl._io.basemap import BaseMap
from jorl._io.pages import render
from jorl._places.finding import Finding
from jorl._service.place_search import PlaceSearch
from jorl._service.review.collection import Collection
from jorl._service.review.commands import Commands
from jorl._service.review.linking import Linking
from jorl._service.review.questions import Questions
from jorl._service.review.requests import Request
from jorl._service.review.session import Session, StaleError
from jorl._service.review.store import Store
from jorl._service.review.walks import Walks


class ReviewSite:
    def __init__(
        self, finding: Finding, collection: Collection, store: Store, commands: Commands, seed: int
    ) -> None:
        gazetteer, linking = finding.model.gazetteer, Linking(finding)
        self._search, self._base_map = PlaceSearch(finding.model), BaseMap(gazetteer)
        questions = Questions(
            collection, store, linking, Lookup(gazetteer), self._search, self._base_map.districts
        )
        walks = Walks(collection, store, linking, seed)
        self.session = Session(collection, store, linking, walks, questions, commands)
        # Answers take turns anyway, and each thread that links keeps megabytes of its own.
        self._worker = ThreadPoolExecutor(1)

    def application(self) -> WSGIApplication:
        Thread(target=self._prepare, daemon=True).start()
        app = Bottle()
        app.route("/", "GET", self._page)
        app.route("/review", "POST", partial(_json, self._review))
        app.route("/places", "GET", partial(_json, lambda: self._search.answer(_query())))
        app.route("/basemap", "GET", partial(_json, lambda: self._base_map.answer(_query())))
        return cast(WSGIApplication, app)

    def _prepare(self) -> None:
        """While the user opens the page and reads the first question."""
        self._search.prepare()
        _ = self.session.collection.searched_texts

    def _page(self) -> bytes:
        return b"".join(render("review.html", title="jorl review", credits=()))

    def _review(self) -> dict[str, Any]:
        try:
            asked = msgspec.convert(json.load(request.body), Request)
        except (ValueError, RecursionError, msgspec.ValidationError) as error:
            raise JorlError(f"The request is malformed: {error}.") from None
        return self._worker.submit(self.session.respond, asked).result()


def _query() -> dict[str, str]:
    return dict(parse_qsl(request.query_string))


def _json(route: Callable[[], object]) -> HTTPResponse:
    try:
        status, body = HTTPStatus.OK, route()
    except (JorlError, ValueError) as error:
        status = HTTPStatus.CONFLICT if isinstance(error, StaleError) else HTTPStatus.BAD_REQUEST
        body = {"error": str(error)}
    headers = {"Content-Type": "application/json", "Cache-Control": "no-store"}
    return HTTPResponse(json.dumps(body), int(status), headers)
