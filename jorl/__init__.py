"""Finds the places named in short posts and links them to a gazetteer; other names, to Wikipedia.

The names below are the public interface; modules that start with an underscore may change.
"""

from typing import TYPE_CHECKING

from jorl._core.errors import BundleError, GazetteerError, JorlError, PostError, StoreError
from jorl._core.post import Post
from jorl._core.results import Alternative, Article, Link, Location, Mention, Result
from jorl._places.linker import Linker

if TYPE_CHECKING:
    from jorl._entities.linker import EntityLinker

__all__ = [
    "Alternative",
    "Article",
    "BundleError",
    "EntityLinker",
    "GazetteerError",
    "JorlError",
    "Link",
    "Linker",
    "Location",
    "Mention",
    "Post",
    "PostError",
    "Result",
    "StoreError",
]

if not TYPE_CHECKING:

    def __getattr__(name):
        """Import `EntityLinker` lazily: it needs numpy, which linking places starts without."""
        if name != "EntityLinker":
            raise AttributeError(f"module 'jorl' has no attribute {name!r}")
        from jorl._entities.linker import EntityLinker

        return EntityLinker
