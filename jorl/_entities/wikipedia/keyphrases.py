"""Each entity's keyphrases, weighted by mutual information (equation 3.2)."""

from array import array
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import chain, islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from jorl._entities.base import KEYWORD, word_id
from jorl._entities.text import QUALIFIER, content_runs, content_words
from jorl._entities.wikipedia.scratch import Scratch

_FROM_ABSTRACT = 30
_FROM_LINKS = 15  # the most popular linked articles, in each direction
_MOST_INLINKS = 500  # an even sample of them stands for all
_NEIGHBOURS = (
    "SELECT id, title FROM edge JOIN entity ON id = target WHERE source = ?",
    "SELECT id, title FROM edge JOIN entity ON id = source WHERE target = ?",
)

Counts = NDArray[np.float64]


def mutual_information(together: Counts, entity: float, word: Counts, articles: int) -> Counts:
    """Normalised pointwise mutual information: 0 if independent, 1 if always together.

    `entity` counts the entity and the articles that link to it; `together` those of them with
    the word in a keyphrase; `word` all such articles.
    """
    joint = together / articles
    pointwise = np.log(joint / (entity / articles * word / articles))
    return np.clip(pointwise / np.maximum(-np.log(joint), 1e-9), 0, 1)


def compile_keyphrases(
    scratch: Scratch,
    popularity: NDArray[np.uint32],
    inlinks_of: Callable[[int], NDArray[np.uint32]],
    advance: Callable[[], object],
) -> tuple[bytes, bytes]:
    """The offsets of each entity's keywords, and the keywords."""
    offsets, words, opens_phrase = array("I", [0]), array("I"), bytearray()
    for entity, title, abstract in scratch.rows("SELECT id, title, abstract FROM entity"):
        for phrase in dict.fromkeys(
            filter(None, _phrases(scratch, entity, title, abstract, popularity))
        ):
            ids = dict.fromkeys(map(word_id, phrase))
            words.extend(ids)
            opens_phrase += b"\1".ljust(len(ids), b"\0")
        offsets.append(len(words))
        advance()
    keywords = np.zeros(len(words), KEYWORD)
    keywords["word"], keywords["phrase_weight"] = words, opens_phrase
    del words, opens_phrase
    _weigh(keywords, np.frombuffer(offsets, "<u4"), inlinks_of, advance)
    return offsets.tobytes(), keywords.tobytes()


def _phrases(
    scratch: Scratch, entity: int, title: str, abstract: str, popularity: NDArray[np.uint32]
) -> Iterator[tuple[str, ...]]:
    yield from map(content_words, QUALIFIER.split(title))
    yield from islice(content_runs(abstract), _FROM_ABSTRACT)
    for query in _NEIGHBOURS:
        linked = sorted(scratch.rows(query, entity), key=lambda x: -popularity.item(x[0]))
        yield from (content_words(other) for _, other in linked[:_FROM_LINKS])


def _weigh(
    keywords: NDArray[Any],
    offsets: NDArray[np.uint32],
    inlinks_of: Callable[[int], NDArray[np.uint32]],
    advance: Callable[[], object],
) -> None:
    count, words = len(offsets) - 1, keywords["word"]

    def words_of(entity: int) -> set[int]:
        return set(words[offsets.item(entity) : offsets.item(entity + 1)].tolist())

    articles_with = Counter(chain.from_iterable(map(words_of, range(count))))
    for entity in range(count):
        advance()
        own = keywords[offsets.item(entity) : offsets.item(entity + 1)]
        if not len(own):
            continue
        ids, inlinks = own["word"].tolist(), inlinks_of(entity)
        sample, distinct = inlinks[:: 1 + len(inlinks) // _MOST_INLINKS].tolist(), set(ids)
        shared = Counter(chain.from_iterable(distinct & words_of(other) for other in sample))
        overall = np.array([articles_with[word] for word in ids], float)
        together = 1 + np.array([shared[word] for word in ids]) * len(inlinks) / max(1, len(sample))
        weights = mutual_information(
            np.minimum(together, overall), 1 + len(inlinks), overall, count
        )
        own["weight"] = np.maximum(1, 255 * weights)
        starts = own["phrase_weight"].nonzero()[0]
        own["phrase_weight"][starts] = np.maximum.reduceat(own["weight"], starts)
