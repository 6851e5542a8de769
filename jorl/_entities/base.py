"""A knowledge base: flat arrays, so that opening one builds no object for an article."""

from collections.abc import Callable, Set
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from jorl._core import format_1
from jorl._core.arrays import Array
from jorl._core.bundle import checking_parts, pack_bundle, part_fields, read_bundle
from jorl._core.post import Point
from jorl._core.results import Article
from jorl._core.spec import Spec, check_spec
from jorl._entities.added.entity import AddedEntity
from jorl._entities.entity_types import MISC, TYPES, article_type
from jorl._entities.text import TOKEN, is_content
from jorl._kernel.core import Folding, Phrases, hash_text, squeeze

LONGEST_NAME = 8  # in words

# How often a name is a link's text, occurs in the abstracts, and occurs there in lower case.
ALIAS = np.dtype([("anchors", "<u4"), ("seen", "<u4"), ("seen_lower", "<u4")])
SENSE = np.dtype([("entity", "<u4"), ("prior", "<f4"), ("form", "u1")])
ENTITY = np.dtype([("popularity", "<u4"), ("is_common_noun", "u1")])
# A keyphrase's first word carries its weight φ, and the others 0. Weights are in 255ths.
KEYWORD = np.dtype([("word", "<u4"), ("weight", "u1"), ("phrase_weight", "u1")])
GEOTAG = np.dtype([("entity", "<u4"), ("lat", "<f4"), ("lon", "<f4")])

# How a name relates to an article; a sense has the lowest that holds.
TITLE, REDIRECT, UNQUALIFIED, ANCHOR, PART = range(5)

_REMEDY = "build a knowledge base with `jorl kb build`"
_GEOTAG_DECIMALS = 4  # as many as float32 holds
_CACHED_NAMES = 30_000
_CACHED_ENTITIES = 2500
_CACHED_WORDS = 20_000
# Shared, as cached keyphrases would hold a float for each word.
_WEIGHTS = [max(level, 1) / 255 for level in range(256)]


class Sense(NamedTuple):
    entity: int
    prior: float
    form: int


class Name(NamedTuple):
    anchors: int
    seen: int
    seen_lower: int
    senses: list[Sense]  # the likeliest first


class Keyphrase(NamedTuple):
    words: dict[int, float]  # each with its weight γ
    weight: float


class Keyphrases:
    """An entity's keyphrases. They are unpacked lazily, as most share no word with a post."""

    def __init__(self, keywords: NDArray[Any]) -> None:
        self._keywords = keywords
        self.words = frozenset(keywords["word"].tolist())

    @cached_property
    def phrases(self) -> list[Keyphrase]:
        phrases, words = [], dict[int, float]()
        for word, weight, phrase_weight in self._keywords.tolist():
            if phrase_weight:
                phrases.append(Keyphrase(words := {}, _WEIGHTS[phrase_weight]))
            words[word] = _WEIGHTS[weight]
        return phrases

    @cached_property
    def weight(self) -> float:
        return sum([phrase.weight for phrase in self.phrases])

    def holding(self, words: Set[int]) -> list[Keyphrase]:
        return [x for x in self.phrases if not words.isdisjoint(x.words)] if words else []


def word_id(word: str) -> int:
    return hash_text(word) & 0xFFFF_FFFF


class _Lists:
    """A ragged array: list i is values[offsets[i]:offsets[i + 1]]."""

    def __init__(self, offsets: Array, values: Array, layout: Any, count: int) -> None:
        self.offsets, self.values = np.frombuffer(offsets, "<u4"), np.frombuffer(values, layout)
        _require(len(self.offsets) == count + 1 and self.offsets[-1] == len(self.values))
        _require(np.all(self.offsets[:-1] <= self.offsets[1:]))

    def __getitem__(self, at: int) -> NDArray[Any]:
        start, stop = self.offsets[at : at + 2].tolist()
        return self.values[start:stop]


@dataclass(frozen=True, repr=False)
class Arrays:
    site: str  # the prefix of each article's URL
    entities: Array
    title_offsets: Array
    titles: Array
    inlink_offsets: Array
    inlinks: Array  # sorted, for each entity
    keyword_offsets: Array
    keywords: Array
    alias_keys: Array
    aliases: Array
    sense_offsets: Array
    senses: Array
    spec: Spec = field(default_factory=format_1.KNOWLEDGE.copy)
    types: Array = b""  # a byte for each entity; without them, titles alone tell the types
    geotags: Array = b""  # sorted by entity
    added: list[dict[str, Any]] = field(default_factory=list)  # the fields of each `AddedEntity`

    @classmethod
    def unpack(cls, source: Path | Array, name: str) -> Self:
        parts = read_bundle(source, name, _REMEDY)
        with checking_parts(name, "knowledge base", _REMEDY):
            return cls(**parts["knowledge"])

    def pack(self) -> bytes:
        return pack_bundle({"knowledge": part_fields(self)})


class KnowledgeBase:
    def __init__(self, arrays: Arrays) -> None:
        check_spec(arrays.spec)
        self.arrays = arrays
        self.site, self._folding = arrays.site, Folding(arrays.spec["folding"])
        self.entities = np.frombuffer(arrays.entities, ENTITY)
        self._aliases = np.frombuffer(arrays.aliases, ALIAS)
        self.phrases, count = Phrases(arrays.alias_keys), len(self.entities)
        self._titles = _Lists(arrays.title_offsets, arrays.titles, "u1", count)
        self.inlinks = _Lists(arrays.inlink_offsets, arrays.inlinks, "<u4", count)
        self._keywords = _Lists(arrays.keyword_offsets, arrays.keywords, KEYWORD, count)
        self._senses = _Lists(arrays.sense_offsets, arrays.senses, SENSE, len(self._aliases))
        senses, offsets = self._senses.values, self._senses.offsets
        _require(self.site.startswith(("https://", "http://")))
        _require(
            len(arrays.alias_keys) == 8 * len(self._aliases) and np.all(offsets[:-1] < offsets[1:])
        )
        _require(
            np.all((senses["entity"] < count) & (senses["prior"] > 0) & (senses["prior"] <= 1))
        )
        self._types = np.frombuffer(arrays.types, "u1")
        _require(len(self._types) in (0, count) and np.all(self._types <= len(TYPES)))
        self._geotags = np.frombuffer(arrays.geotags, GEOTAG)
        self._geotagged = np.ascontiguousarray(self._geotags["entity"])
        _require(np.all((abs(self._geotags["lat"]) <= 90) & (abs(self._geotags["lon"]) <= 180)))
        # An added entity is numbered after the articles, unless it only adds names to one.
        self.added = [AddedEntity(**fields) for fields in arrays.added]
        _require(all(x.article is None or 0 <= x.article < count for x in self.added))
        self._amended = {x.article: x for x in self.added if x.article is not None}

    @classmethod
    def unpack(cls, source: Path | Array, name: str) -> Self:
        return cls.checked(Arrays.unpack(source, name), name)

    @classmethod
    def checked(cls, arrays: Arrays, name: str) -> Self:
        with checking_parts(name, "knowledge base", _REMEDY):
            return cls(arrays)

    def __len__(self) -> int:
        """The number of articles."""
        return len(self.entities)

    def added_entity(self, entity: int) -> AddedEntity | None:
        at = entity - len(self.entities)
        return self.added[at] if at >= 0 else self._amended.get(entity)

    def popularity(self, entity: int) -> int:
        return int(self.entities.item(entity)[0]) if entity < len(self.entities) else 0

    def is_common_noun(self, entity: int) -> bool:
        return entity < len(self.entities) and bool(self.entities.item(entity)[1])

    def linking_to(self, entity: int) -> NDArray[np.uint32]:
        return self.inlinks[entity] if entity < len(self.entities) else self.inlinks.values[:0]

    @cached_property
    def type_of(self) -> Callable[[int], str | None]:
        return lru_cache(_CACHED_NAMES)(self._read_type)

    def _read_type(self, entity: int) -> str | None:
        if (added := self.added_entity(entity)) and added.type:
            return added.type
        if entity >= len(self.entities):
            return None
        if self.is_common_noun(entity):
            return MISC  # "Castle" is no place
        if len(self._types):
            return (None, *TYPES)[int(self._types[entity])]
        return article_type(self.article(entity).id)

    def geotag(self, entity: int) -> Point | None:
        """The coordinates that the source itself gave."""
        if (added := self.added_entity(entity)) and added.lat is not None and added.lon is not None:
            return added.lat, added.lon
        at = int(self._geotagged.searchsorted(np.uint32(entity)))
        if at == len(self._geotagged) or self._geotagged[at] != entity:
            return None
        _, lat, lon = self._geotags.item(at)
        return round(lat, _GEOTAG_DECIMALS), round(lon, _GEOTAG_DECIMALS)

    def name_key(self, name: str) -> int:
        """The key that `Phrases` gives the name's words."""
        return self._folding.key(name)

    def named(self, text: str) -> Name | None:
        found = self.phrases.matches([self._word_key(text)], 1) if text else ()
        return self.name(found[0][2]) if found else None

    @cached_property
    def word_key(self) -> Callable[[str], str]:
        """A post's word as the names here spell it."""
        return lru_cache(_CACHED_WORDS)(self._word_key)

    def _word_key(self, text: str) -> str:
        # A hashtag that cleaning left whole matches no name.
        return text if text[0] == "#" and len(text) > 1 else squeeze(self._folding.fold(text))

    @cached_property
    def article(self) -> Callable[[int], Article]:
        return lru_cache(_CACHED_NAMES)(self._read_article)

    def _read_article(self, entity: int) -> Article:
        if entity >= len(self.entities):
            added = self.added[entity - len(self.entities)]
            return Article(
                added.id, added.url, label=None if added.name == added.id else added.name
            )
        return Article.titled(self._titles[entity].tobytes().decode(errors="replace"), self.site)

    @cached_property
    def name(self) -> Callable[[int], Name]:
        """A cached look-up of a name's counts and senses, by the index that `phrases` gives."""
        return lru_cache(_CACHED_NAMES)(self._read_name)

    @cached_property
    def keyphrases(self) -> Callable[[int], Keyphrases]:
        return lru_cache(_CACHED_ENTITIES)(self._read_keyphrases)

    def _read_name(self, alias: int) -> Name:
        return Name._make(
            (*self._aliases.item(alias), list(map(Sense._make, self._senses[alias].tolist())))
        )

    def _read_keyphrases(self, entity: int) -> Keyphrases:
        if entity < len(self.entities):
            return Keyphrases(self._keywords[entity])
        # Each word of a description is a keyphrase of full weight.
        words = TOKEN.findall(self.added[entity - len(self.entities)].description)
        ids = {word_id(key) for key in map(self._word_key, words) if is_content(key)}
        return Keyphrases(np.array([(x, 255, 255) for x in sorted(ids)], KEYWORD))


def _require(condition: object) -> None:
    if not condition:
        raise ValueError("the arrays are malformed")
