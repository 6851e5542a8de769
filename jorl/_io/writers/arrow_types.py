"""Chooses one Arrow type for each of the posts' own columns, and makes arrays of that type.

A column from Parquet keeps its type. One from JSON or CSV has that of its values. Where no one
type holds them all, they are written as text.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import pyarrow as pa

from jorl._io.writers.table import as_text, check_width

TYPES = {
    str: pa.string(),
    bytes: pa.binary(),
    bool: pa.bool_(),
    int: pa.int64(),
    float: pa.float64(),
}

_TEXTS = pa.list_(pa.string())
_EXACT_IN_A_FLOAT = 2**53


class OwnColumns:
    def __init__(self) -> None:
        self.schemas: list[pa.Schema] = []  # of the inputs that have one
        self._seen: dict[str, list[pa.Field]] = {}
        self._is_one_table = True  # else some rows may lack a column
        self._not_floats: set[str] = set()  # they have whole numbers that a float would change
        self._with_nulls: set[str] = set()  # whatever their inputs say

    def see(self, rows: Sequence[Mapping[str, object]], schema: pa.Schema | None) -> None:
        """Note the columns of rows that share a schema, or have none."""
        if schema is not None and not any(schema.equals(x, True) for x in self.schemas):
            self.schemas.append(schema)
        self._is_one_table &= schema is not None and schema.equals(self.schemas[0])
        typed = {field.name: field for field in schema or ()}
        for name in names_in(rows):
            if name in typed:
                fields = [typed[name]]
            else:
                types = self._types_of(name, [row.get(name) for row in rows])
                fields = [pa.field(_encodable(name), type_) for type_ in types]
            seen = self._seen.setdefault(name, [])
            seen += [field for field in fields if field not in seen]
            check_width(self._seen)

    def allow_nulls(self, names: Iterable[str]) -> None:
        self._with_nulls.update(names)

    def fields(self) -> dict[str, pa.Field]:
        return {name: self._field(name) for name in self._seen}

    def _types_of(self, name: str, cells: list[Any]) -> list[pa.DataType]:
        kinds = set(map(type, cells)) - {type(None)}
        if int in kinds:
            largest = max(abs(cell) for cell in cells if type(cell) is int)
            if largest >= 2**63:
                return [pa.string()]
            if largest > _EXACT_IN_A_FLOAT:
                self._not_floats.add(name)
        if kinds == {list} and all(type(x) is str for cell in cells for x in cell or ()):
            return [_TEXTS]
        return [TYPES.get(kind, pa.string()) for kind in kinds]

    def _field(self, name: str) -> pa.Field:
        text, schemas = pa.field(_encodable(name), pa.string()), self._seen[name]
        try:
            (field,) = pa.unify_schemas(
                [pa.schema([x]) for x in schemas or [text]], promote_options="permissive"
            )
        except pa.ArrowException:
            return text
        if pa.types.is_dictionary(field.type):  # cells do not tell the order of their categories
            field = field.with_type(pa.dictionary(field.type.index_type, field.type.value_type))
        is_lossy = name in self._not_floats and pa.types.is_floating(field.type)
        is_nullable = field.nullable or not self._is_one_table or name in self._with_nulls
        return text if is_lossy else field.with_nullable(is_nullable)


def names_in(rows: Sequence[Mapping[str, object]]) -> list[str]:
    headers = dict.fromkeys(map(tuple, rows))
    return list(dict.fromkeys(name for header in headers for name in header))


def array_of(cells: list[Any], type_: pa.DataType) -> pa.Array:
    if type_ == pa.string() and not set(map(type, cells)) <= {str, type(None)}:
        cells = [None if cell is None else as_text(cell) for cell in cells]
    try:
        return pa.array(cells, type_)
    except UnicodeEncodeError:
        return pa.array(_encodable(cells), type_)
    except NotImplementedError:
        if not isinstance(type_, pa.BaseExtensionType):
            raise
        return type_.wrap_array(pa.array(cells, type_.storage_type))  # a tensor's cell is a list


def _encodable(value: Any) -> Any:
    """JSON can hold half of a surrogate pair, and UTF-8 cannot. It becomes one "?"."""
    if isinstance(value, list):
        return list(map(_encodable, value))
    return value.encode(errors="replace").decode() if isinstance(value, str) else value
