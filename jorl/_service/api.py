"""The HTTP API of docs/openapi.yaml, apart from any server."""

import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from http import HTTPStatus
from typing import Any

from jorl._core.bundle import FORMAT_VERSION
from jorl._core.errors import JorlError, PostError, StoreError
from jorl._core.post import MAX_POST_LENGTH
from jorl._core.results import Result
from jorl._io.writers.jsonl import result_json, to_json
from jorl._places.linker import Linker
from jorl._service.validation import (
    EntityOptions,
    Options,
    PlaceOptions,
    parse_request,
    posts_in,
    validated,
)
from jorl._service.versions import NO_BASE, NO_MODEL, Entities, Loaded

MAX_BODY_BYTES = 1_000_000
MAX_BATCH = 1000
# Lambda takes 6 MB, in which the reply is escaped once more; API Gateway waits 30 seconds.
MAX_REPLY_BYTES = 5_500_000
_MAX_SECONDS = 20


class RefusedError(Exception):
    def __init__(self, status: HTTPStatus, message: str) -> None:
        super().__init__(message)
        self.status = status


@dataclass(frozen=True)
class Reply:
    status: int
    body: str
    headers: dict[str, str] = field(default_factory=lambda: {"Content-Type": "application/json"})
    posts: int = 0

    @classmethod
    def refusal(cls, error: RefusedError) -> "Reply":
        return cls(error.status.value, to_json({"error": str(error)}))


@dataclass(frozen=True)
class Api:
    places: Callable[[], Loaded[Linker] | None]
    entities: Callable[[], Loaded[Entities] | None]

    def respond(self, method: str, path: str, body: bytes) -> Reply:
        routes = {
            "/link": ("POST", self._link),
            "/entities": ("POST", self._entities),
            "/model": ("GET", self._model),
        }
        try:
            if path not in routes:
                raise RefusedError(HTTPStatus.NOT_FOUND, f"the routes are {', '.join(routes)}")
            allowed, route = routes[path]
            if method == allowed:
                return route(body)
            reply = Reply.refusal(RefusedError(HTTPStatus.METHOD_NOT_ALLOWED, f"use {allowed}"))
            reply.headers["Allow"] = allowed
            return reply
        except RefusedError as error:
            return Reply.refusal(error)
        except PostError as error:
            return Reply.refusal(RefusedError(HTTPStatus.BAD_REQUEST, str(error)))
        except JorlError as error:  # its message is for the log: it names the bucket
            message = (
                "the published version has not come from S3; try again, or see the function's log"
                if isinstance(error, StoreError)
                else "the published version cannot be loaded; the function's log says why"
            )
            return Reply.refusal(RefusedError(HTTPStatus.SERVICE_UNAVAILABLE, message))

    def _model(self, _: bytes) -> Reply:
        limits = {
            "post_characters": MAX_POST_LENGTH,
            "batch_posts": MAX_BATCH,
            "body_bytes": MAX_BODY_BYTES,
        }
        fields = {
            "model_version": self._places().version,
            "format_version": FORMAT_VERSION,
            "limits": limits,
        }
        return Reply(HTTPStatus.OK.value, to_json(fields))

    def _link(self, body: bytes) -> Reply:
        request, posts = _request_and_posts(body, PlaceOptions)
        loaded = self._places()
        results = loaded.linker.link_many(posts, **validated(request, PlaceOptions).keywords())
        return _answer(request, loaded.version, results)

    def _entities(self, body: bytes) -> Reply:
        request, posts = _request_and_posts(body, EntityOptions)
        if (loaded := self.entities()) is None:
            raise RefusedError(HTTPStatus.NOT_FOUND, NO_BASE)
        results = loaded.linker.link_many(posts, **validated(request, EntityOptions).keywords())
        return _answer(request, loaded.version, results)

    def _places(self) -> Loaded[Linker]:
        if (loaded := self.places()) is None:
            raise RefusedError(HTTPStatus.SERVICE_UNAVAILABLE, NO_MODEL)
        return loaded


def check_size(size: int, limit: int = MAX_BODY_BYTES) -> None:
    if size > limit:
        raise RefusedError(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, f"the body is over {limit:,} bytes")


def _request_and_posts(body: bytes, options: type[Options]) -> tuple[dict[str, Any], list[Any]]:
    check_size(len(body))
    request = parse_request(body)
    if len(posts := posts_in(request, options)) > MAX_BATCH:
        raise RefusedError(
            HTTPStatus.REQUEST_ENTITY_TOO_LARGE, f"a batch holds up to {MAX_BATCH:,} posts"
        )
    return request, posts


def _answer(request: dict[str, Any], version: str, results: Iterable[Result[Any]]) -> Reply:
    if "posts" in request:
        body = (
            f'{{"results": [{", ".join(_within_limits(results))}], "model_version": "{version}"}}'
        )
        return Reply(HTTPStatus.OK.value, body, posts=len(request["posts"]))
    (result,) = results
    if result.error:
        raise PostError(result.error)
    (encoded,) = _within_limits([result])
    return Reply(HTTPStatus.OK.value, f'{encoded[:-1]}, "model_version": "{version}"}}', posts=1)


def _within_limits(results: Iterable[Result[Any]]) -> Iterator[str]:
    size, deadline = 0, time.monotonic() + _MAX_SECONDS
    for result in results:
        encoded = result_json(result)
        size += len(encoded) + encoded.count('"') + encoded.count("\\")
        if size > MAX_REPLY_BYTES or time.monotonic() > deadline:
            message = "the reply would be too large or too late; send less text"
            raise RefusedError(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, message)
        yield encoded
