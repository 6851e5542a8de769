"""Finds the places named in short posts and links them to a gazetteer.

The names below are the public interface; modules that start with an underscore may change.
"""

from jorl._errors import BundleError, GazetteerError, JorlError, PostError
from jorl._linker import Linker
from jorl._posts.post import Post
from jorl._results import Alternative, Link, Mention, Result

__all__ = [
    "Alternative",
    "BundleError",
    "GazetteerError",
    "JorlError",
    "Link",
    "Linker",
    "Mention",
    "Post",
    "PostError",
    "Result",
]
