import warnings
from collections.abc import Callable

Warn = Callable[[str], object]


def warn_user(message: str) -> None:
    warnings.warn(message, stacklevel=2)


class JorlError(Exception):
    """A problem with the caller's input. Its message says what to do."""


class BundleError(JorlError):
    """A model file is missing, damaged or too new."""


class GazetteerError(JorlError):
    """A gazetteer source cannot be used."""


class StoreError(JorlError):
    """S3 cannot be reached, or refuses a request."""


class PostError(JorlError, ValueError):
    """A post, or an option given with it, cannot be linked."""
