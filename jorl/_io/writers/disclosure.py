"""The options that shaped a run, as a report shows them to people who did not run it."""

from collections.abc import Mapping
from pathlib import PureWindowsPath

_FILES = ("model", "gazetteer", "rules")


def disclosed(options: Mapping[str, object]) -> list[tuple[str, str]]:
    """Each flag that was given, with its value. Of a file only the name shows, not its folder."""
    shown = []
    for name, given in options.items():
        for value in given if isinstance(given, list | tuple) else [given]:
            if value:
                shown.append((f"--{name.replace('_', '-')}", _shown(name, value)))
    return shown


def _shown(name: str, value: object) -> str:
    if name in _FILES:
        return PureWindowsPath(str(value)).name  # this splits at either kind of slash
    return "" if value is True else f"{value:g}" if isinstance(value, float) else str(value).strip()
