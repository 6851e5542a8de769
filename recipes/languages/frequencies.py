"""How often each language uses each word and letter, on the Zipf scale, from wordfreq."""

import gzip
from collections import defaultdict
from functools import cache
from math import log10
from pathlib import Path

import msgpack
from wordfreq import get_frequency_dict
from wordfreq.util import data_path

from recipes.languages.folders import plain

_RAREST = 2e-7  # rarer words cannot add up to one that is kept


@cache
def word_zipfs(code: str) -> dict[str, float]:
    """By folded word, so "año" and "ano" count together."""
    shares: dict[str, float] = defaultdict(float)
    for word, share in get_frequency_dict(code).items():
        if share >= _RAREST and (folded := plain(word)).isalpha():
            shares[folded] += share
    return {word: _zipf(share) for word, share in shares.items()}


def letter_zipfs(code: str) -> dict[str, float]:
    """Of the letters outside ASCII, as written."""
    shares: dict[str, float] = {}
    for word, share in get_frequency_dict(code, "small").items():
        for letter in word:
            if not letter.isascii():
                shares[letter] = shares.get(letter, 0) + share
    if code == "zh":  # its list is in simplified characters
        shares |= {chr(x): shares[y] / 2 for x, y in _simplified().items() if y in shares}
    return {letter: _zipf(share) for letter, share in shares.items()}


def spellings(code: str) -> dict[str, str]:
    """Each folded word as it is most often written."""
    frequent = (x for x, share in get_frequency_dict(code).items() if share >= _RAREST)
    return {plain(word): word for word in reversed(list(frequent))}


def _simplified() -> dict[int, str]:
    packed = gzip.decompress(Path(data_path("_chinese_mapping.msgpack.gz")).read_bytes())
    return dict(msgpack.unpackb(packed, strict_map_key=False))


def _zipf(share: float) -> float:
    return 9 + log10(share)
