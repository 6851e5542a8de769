"""A row of a table whose columns have types."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pyarrow


class TypedRow(dict[str, Any]):
    """A row's values by column, with the schema that lets a writer keep their exact types."""

    __slots__ = ("schema",)

    def __init__(
        self, values: Mapping[str, Any] | Iterable[tuple[str, Any]], schema: "pyarrow.Schema"
    ) -> None:
        super().__init__(values)
        self.schema = schema
