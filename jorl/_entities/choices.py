"""What a caller can choose. The command's help needs these without the rest."""

from enum import StrEnum


class Method(StrEnum):
    PRIOR = "prior"
    LOCAL = "local"
    GRAPH = "graph"
    KORE = "kore"


DEFAULT_METHOD = Method.GRAPH


class Step(StrEnum):
    HANDLES = "handles"
    HASHTAGS = "hashtags"
    URLS = "urls"
    SLASHES = "slashes"
    RETWEETS = "retweets"
    CONTEXT = "context"
