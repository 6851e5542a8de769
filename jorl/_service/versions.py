"""A linker with the version of the bundle that it came from."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, TypeAlias, TypeVar

from jorl._core.arrays import Array
from jorl._places.linker import Linker
from jorl._places.model import Model

if TYPE_CHECKING:
    from jorl._entities.linker import EntityLinker

    Entities: TypeAlias = EntityLinker
else:
    Entities = Any  # importing it would slow the start of a function that only links places

AnyLinker = TypeVar("AnyLinker")

NO_BASE = (
    "there is no knowledge base; make one with `jorl kb build`, and give it to "
    "`jorl publish --kb` or `jorl serve --kb`"
)
NO_MODEL = "no model is published; run `jorl publish`"


@dataclass(frozen=True)
class Loaded(Generic[AnyLinker]):
    version: str
    linker: AnyLinker


def place_linker(source: Path | Array, name: str) -> Linker:
    return Linker(Model.unpack(source, name))


def entity_linker(source: Path | Array, name: str) -> Entities:
    from jorl._entities.annotator import Annotator
    from jorl._entities.base import KnowledgeBase
    from jorl._entities.linker import EntityLinker

    return EntityLinker(Annotator(KnowledgeBase.unpack(source, name)))
