"""How each word is used in unlabeled posts, as the levels that features read."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from math import log2

import numpy as np

from jorl._core.arrays import Array
from jorl._kernel.core import Tokenizer, TokenKind, hash_text
from jorl._languages.words import word_classes
from recipes.places.clusters import cluster_words

# This mirrors the struct in lexeme.pxi.
USAGE = np.dtype(
    [("cluster", "<u2")]
    + [
        (name, "u1")
        for name in ("frequency", "everyday", "capitalised", "locative", "word_class", "personal")
    ]
)
_LEAST_COUNT = 2
_LEAST_EVIDENCE = 3
_LOCATIVE = set(map(hash_text, ("in", "near", "at", "from", "across", "en", "into", "outside")))


@dataclass(slots=True)
class _Counts:
    total: int = 0
    after_locative: int = 0
    # The rest count only posts whose capitals mean something.
    lower: int = 0
    inner: int = 0  # not at a sentence's start
    inner_capitalised: int = 0
    first_of_pair: int = 0
    second_of_pair: int = 0


def lexicon(texts: Iterable[str], tokenizer: Tokenizer, seed: int) -> tuple[bytes, bytes]:
    """The sorted word hashes, and each word's usage."""
    counts: dict[int, _Counts] = defaultdict(_Counts)
    sentences = []
    for tokens in _distinct_posts(texts, tokenizer):
        _count(tokens, counts)
        sentences.append([word for word, _, _ in tokens])
    frequent = Counter({word: x.total for word, x in counts.items() if x.total >= _LEAST_COUNT})
    clusters = cluster_words(sentences, frequent, seed)
    classes = {hash_text(word): word_class for word, word_class in word_classes().items()}
    words = sorted(frequent.keys() | classes.keys())
    usages = [
        (
            clusters.get(word, 0),
            _level(counts[word].total),
            _level(counts[word].lower),
            _share_level(counts[word].inner_capitalised, counts[word].inner, (0.1, 0.3, 0.6, 0.85)),
            _share_level(counts[word].after_locative, counts[word].total, (0.02, 0.07, 0.15, 0.3)),
            classes.get(word, 0),
            _personal(counts[word]),
        )
        for word in words
    ]
    return np.array(words, "<u8").tobytes(), np.array(usages, USAGE).tobytes()


# A word's hash, its text (empty unless it is a plain word), and whether it starts a sentence.
_Token = tuple[int, str, bool]


def _distinct_posts(texts: Iterable[str], tokenizer: Tokenizer) -> Iterator[list[_Token]]:
    """Tokenize each distinct post once, as retweets would count one wording many times."""
    seen = set()
    for text in texts:
        tokens = [
            (word, text[start:end] if kind == TokenKind.WORD else "", starts_sentence)
            for start, end, kind, word, in_hashtag, starts_sentence in tokenizer.tokenize(text)
            if not in_hashtag
        ]
        opening = tuple(word for word, written, _ in tokens if written and written != "RT")[:8]
        if opening not in seen:
            seen.add(opening)
            yield tokens


def _count(tokens: list[_Token], counts: dict[int, _Counts]) -> None:
    capitals = [
        written[:1].isupper() and len(written) > 1 and written != "RT" for _, written, _ in tokens
    ]
    words = sum(bool(written) for _, written, _ in tokens)
    capitals_matter = 0 < sum(capitals) < 0.6 * words
    capitals.append(False)  # the neighbour of both ends
    for at, (word, written, starts_sentence) in enumerate(tokens):
        count = counts[word]
        count.total += 1
        count.after_locative += at > 0 and tokens[at - 1][0] in _LOCATIVE
        if not (written and capitals_matter):
            continue
        count.lower += written.islower()
        if not starts_sentence:
            count.inner += 1
            count.inner_capitalised += capitals[at]
            count.first_of_pair += capitals[at] and capitals[at + 1]
            count.second_of_pair += capitals[at] and capitals[at - 1]


def _level(count: int) -> int:
    return 1 + int(log2(count)) if count else 0


def _share_level(part: int, whole: int, bounds: tuple[float, ...]) -> int:
    return 1 + sum(part / whole > bound for bound in bounds) if whole >= _LEAST_EVIDENCE else 0


def _personal(count: _Counts) -> int:
    """A word's usual place among capitalised words: alone (1), first (2), second (3),
    either (4)."""
    if count.inner_capitalised < _LEAST_EVIDENCE:
        return 0
    first, second = (
        x / count.inner_capitalised for x in (count.first_of_pair, count.second_of_pair)
    )
    if max(first, second) < 0.4:
        return 1
    return 2 if first > 1.5 * second else 3 if second > 1.5 * first else 4


def everyday_words(names: Iterable[str], words: Array, usages: Array) -> set[str]:
    """The names, lower-cased, that posts mostly write in lower case."""
    usage = np.frombuffer(usages, USAGE)
    is_everyday = (usage["everyday"] >= 4) & (usage["capitalised"] <= 3)
    hashes = set(np.frombuffer(words, "<u8")[is_everyday].tolist())
    return {word for word in map(str.lower, names) if hash_text(word) in hashes}
