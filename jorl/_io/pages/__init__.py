"""The HTML pages. Each is one file, with its scripts, styles and outlines inside."""

from collections.abc import Iterator
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from jorl._core.display import is_right_to_left

_TEMPLATES = Environment(
    loader=PackageLoader(__name__, "."),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
)
_TEMPLATES.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
_TEMPLATES.tests["right_to_left"] = is_right_to_left


def render(page: str, **values: object) -> Iterator[bytes]:
    pieces = _TEMPLATES.get_template(page).generate(asset=_asset, **values)
    return (piece.encode(errors="replace") for piece in pieces)


def _asset(name: str) -> Markup:
    return Markup(files(__name__).joinpath(name).read_text("utf-8"))
