"""Reads the word vectors of a spaCy pipeline from its files, without spaCy."""

import json
import struct
from dataclasses import dataclass
from pathlib import Path

import msgpack
import numpy as np
from numpy.typing import NDArray

_MULTIPLIER, _MASK = 0xC6A4A7935BD1E995, 2**64 - 1


@dataclass(frozen=True)
class Vectors:
    rows: dict[str, int]  # of words as they are written, the most frequent first
    table: NDArray[np.float32]


def read_vectors(folder: Path) -> Vectors:
    """The vectors of the one pipeline in or below this folder."""
    found = list(folder.glob("**/vocab/key2row"))
    if len(found) != 1:
        raise SystemExit(f"{folder} must hold one spaCy pipeline; it holds {len(found)}.")
    vocab = found[0].parent
    words = {string_key(x): x for x in json.loads((vocab / "strings.json").read_bytes())}
    keys = msgpack.unpackb(found[0].read_bytes(), strict_map_key=False)
    rows = {words[key]: row for key, row in keys.items() if key in words}
    return Vectors(rows, np.load(vocab / "vectors", mmap_mode="r"))


def string_key(text: str) -> int:
    """spaCy's key for a string: MurmurHash64A with the seed 1."""
    data = text.encode(errors="surrogatepass")
    whole = len(data) // 8 * 8
    key = 1 ^ len(data) * _MULTIPLIER & _MASK
    for (block,) in struct.iter_unpack("<Q", data[:whole]):
        block = block * _MULTIPLIER & _MASK
        key = (key ^ (block ^ block >> 47) * _MULTIPLIER) * _MULTIPLIER & _MASK
    if data[whole:]:
        key = (key ^ int.from_bytes(data[whole:], "little")) * _MULTIPLIER & _MASK
    key = (key ^ key >> 47) * _MULTIPLIER & _MASK
    return key ^ key >> 47
