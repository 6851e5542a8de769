"""Parses and checks the API's request bodies. The linkers check each post's own fields."""

import json
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import Meta, Struct

from jorl._core.errors import PostError
from jorl._entities.choices import DEFAULT_METHOD
from jorl._places.scope import is_place_name

MAX_ALTERNATIVES = 20
MAX_AREAS = 60  # each takes a pass over the gazetteer

_POST_FIELDS = ("text", "id", "near", "context", "author", "time", "display_names", "lang")
# msgspec's own messages speak of Python's types, and name one bound at a time.
_WANTED = {
    "posts": "a list",
    "min_confidence": "a number between 0 and 1",
    "alternatives": f"a whole number from 0 to {MAX_ALTERNATIVES}",
    "within": f"an area, or a list of up to {MAX_AREAS}",
    "language": 'a code, such as "es"',
    "locate": "true or false",
    "max_radius": "a number of km over 0",
    "method": "a string",
}

Schema = TypeVar("Schema", bound=Struct)


class Options(Struct):
    """The options that both linkers take."""

    min_confidence: Annotated[float, Meta(ge=0, le=1)] = 0
    # To JSON Schema, 2.0 is an integer too.
    alternatives: Annotated[float, Meta(ge=0, le=MAX_ALTERNATIVES, multiple_of=1)] = 0

    def keywords(self) -> dict[str, Any]:
        """The options as arguments of `link_many`."""
        return msgspec.structs.asdict(self) | {"alternatives": int(self.alternatives)}


class PlaceOptions(Options):
    near: Any = None
    within: str | Annotated[list[Any], Meta(max_length=MAX_AREAS)] | None = None
    language: str | None = None
    locate: bool = False
    max_radius: Annotated[float, Meta(gt=0)] | None = None


class EntityOptions(Options):
    method: str = DEFAULT_METHOD


class _Batch(Struct):
    posts: list[Any]


def parse_request(body: bytes) -> dict[str, Any]:
    """The body's fields, without those that are null."""
    try:
        # msgspec's parser refuses a BOM, and half an emoji, in which a clipped post may end.
        request = json.loads(body)
    except (json.JSONDecodeError, UnicodeDecodeError) as error:
        raise PostError(f"the body is not JSON in UTF-8: {error}") from None
    except (ValueError, RecursionError):
        raise PostError("the JSON is nested too deeply or has too long a number") from None
    if not isinstance(request, dict):
        raise PostError('the body must be an object with "text", or with a list of "posts"')
    return {name: value for name, value in request.items() if value is not None}


def posts_in(request: dict[str, Any], options: type[Options]) -> list[Any]:
    """A batch's posts, or the request itself as one post. Any other field must be an option."""
    is_batch = "posts" in request
    own = _Batch.__struct_fields__ if is_batch else _POST_FIELDS
    known = dict.fromkeys((*own, *options.__struct_fields__))
    if unknown := [name for name in request if name not in known]:
        raise PostError(f"the field {unknown[0][:40]!r} is none of {', '.join(known)}")
    if is_batch:
        posts = validated(request, _Batch).posts
        # Ignored like a post's other fields, these would let through what they should keep out.
        for name in ("within", "max_radius") if options is PlaceOptions else ():
            if any(isinstance(x, dict) and x.get(name) for x in posts):
                raise PostError(f'"{name}" is for the whole batch; give it beside "posts"')
        return posts
    # A post's own `near` is a point, so a name can only be the option.
    is_option = options is PlaceOptions and is_place_name(request.get("near"))
    return [request | {"near": None} if is_option else request]


def validated(request: dict[str, Any], schema: type[Schema]) -> Schema:
    """The request's fields that the schema names, checked one by one to name a bad one."""
    for name in filter(request.__contains__, schema.__struct_fields__):
        try:
            msgspec.convert({name: request[name]}, schema)
        except (msgspec.ValidationError, UnicodeEncodeError):  # the second for half an emoji
            raise PostError(f'"{name}" must be {_WANTED[name]}') from None
    return msgspec.convert(request, schema)
