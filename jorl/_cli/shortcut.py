"""Reads a plain `jorl link` command line, which starts a third sooner without typer's parser.

That imports every subcommand, and pydantic. It still gets whatever is not certain here, and so
gives all help and all errors.
"""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from jorl._io.writers.formats import Format

_JOBS = {str(count): count for count in range(1, 65)}
_TEXTS = "text model rules near language max_radius text_field id_field encoding"
_OPTIONS: dict[str, tuple[str, Callable[[str], object]]] = {
    "-o": ("output", Path),
    "--output": ("output", Path),
    "--format": ("format_", Format),
    "--jobs": ("jobs", _JOBS.__getitem__),
    **{f"--{name.replace('_', '-')}": (name, str) for name in _TEXTS.split()},
}
_FLAGS = {f"--{name.replace('_', '-')}": name for name in ("adapt", "locate", "no_retweets")}


def link_arguments(words: list[str]) -> dict[str, Any] | None:
    """The arguments for `link`, or None to leave the words to typer."""
    # On Windows, typer also does the shell's work of expanding patterns.
    if words[:1] != ["link"] or sys.platform == "win32" or not "".join(words).isprintable():
        return None
    arguments: dict[str, Any] = {}
    rest = iter(words[1:])
    for word in rest:
        if word == "-" or not word.startswith("-"):
            arguments.setdefault("files", []).append(word)
            continue
        if word in _FLAGS:
            arguments[_FLAGS[word]] = True
            continue
        try:
            name, parse = _OPTIONS[word]
            arguments[name] = parse(next(rest))
        except (KeyError, ValueError, StopIteration):
            return None
    return arguments
