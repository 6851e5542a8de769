"""AWS's clients, their patience and their errors. No other module of the package imports boto3."""

import random
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from jorl._core.errors import StoreError

try:
    import boto3
    from botocore.config import Config
    from botocore.exceptions import BotoCoreError, ClientError
    from botocore.parsers import ResponseParserError
    from botocore.session import get_session
    from urllib3.exceptions import HTTPError
except ModuleNotFoundError:
    raise StoreError("S3 needs boto3; install jorl with its `aws` extra.") from None

TIMEOUT_SECONDS = 10  # of silence; botocore's 60 outlast a call to the API
TRIES = 8  # botocore spreads them over 35 seconds, on average, when it is throttled

_FIRST_PAUSE_SECONDS = 0.05
_MISSING = ("NoSuchKey", "NoSuchVersion", "404")
# botocore lets the last four through: from a body, a credential process or a setting.
_FAILURES = (
    *(BotoCoreError, ClientError, ResponseParserError),
    *(HTTPError, OSError, RuntimeError, ValueError),
)


class MissingError(StoreError):
    pass


@cache
def client(service: str) -> Any:
    session = get_session()
    config = Config(
        connect_timeout=TIMEOUT_SECONDS,
        read_timeout=TIMEOUT_SECONDS,
        retries={"total_max_attempts": session.get_config_variable("max_attempts") or TRIES},
    )
    return boto3.Session(botocore_session=session).client(service, config=config)


@contextmanager
def calling(address: str) -> Iterator[None]:
    """Turns each failure of a call into a `StoreError`, which no reader blames on a file."""
    try:
        yield
    except _FAILURES as error:
        if _code(error) in _MISSING:
            raise MissingError(f"{address} does not exist.") from error
        raise StoreError(f"Cannot use {address}: {error}") from error


def refused_with(error: StoreError, code: str) -> bool:
    return _code(error.__cause__) == code


def _code(error: BaseException | None) -> str | None:
    return error.response["Error"].get("Code") if isinstance(error, ClientError) else None


def tries() -> Iterator[None]:
    """A loop that backs off, with jitter, for what botocore does not retry."""
    for done in range(TRIES):
        if done:
            time.sleep(random.uniform(0.5, 1) * _FIRST_PAUSE_SECONDS * 2**done)
        yield
