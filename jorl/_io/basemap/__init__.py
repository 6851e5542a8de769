"""What a map shows under the places, with no connection: names, shores, rivers and roads."""

from jorl._io.basemap.context import BaseMap

__all__ = ["BaseMap"]
