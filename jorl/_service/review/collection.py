"""Links the input once, and keeps a bounded part of it to ask about."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from random import Random
from zlib import crc32

from jorl._core.post import Post
from jorl._io.escapes import unescaped
from jorl._kernel.core import fold, squeeze
from jorl._places.finding import Finding
from jorl._places.rules.rule import RuleKey, rule_key
from jorl._service.review.passages import Passage, Use, copy_key, digest, link_id, passages_of

MOST_DRAWS = 2_000
KEPT_BYTES = 160_000_000

_BYTES_A_POST, _BYTES_A_MENTION, _BYTES_A_CHARACTER = 600, 250, 3
_THINNING = 0.8
_HASHES = 2**32
_BATCH_CHARACTERS = 50_000


class Collection:
    """`draws` is a uniform sample of all mentions, in random order, whatever else was kept."""

    def __init__(self, posts: Iterable[Post], finding: Finding, seed: int) -> None:
        self.posts = self.mentions = 0
        self.share = 1.0  # of the distinct posts that are kept
        self.draws: list[Use] = []
        self._kept: dict[str, Passage] = {}
        self._bytes = 0
        # With the same draws, a model would be measured on the answers that it was trained on.
        self._rng = Random(f"{seed} {crc32(finding.model.weights.values)}")
        for batch in _batches(posts, finding):
            for post, result in zip(batch, finding(batch), strict=True):
                self.posts += 1
                for passage in passages_of(post, result.mentions):
                    self._draw(self._keep(passage))
        self._rng.shuffle(self.draws)
        drawn = [(x.key, found.start, found.end, link_id(found)) for x, found in self.draws]
        self.fingerprint = digest(repr((self.mentions, drawn)))
        self.passages = list(self._kept.values())
        self._kept.clear()
        self.by_key = {x.key: x for x in (*self.passages, *(use.passage for use in self.draws))}
        uses, key_of = defaultdict(list), cache(rule_key)
        for passage in self.passages:
            for mention in passage.mentions:
                uses[key_of(mention.text)].append(Use(passage, mention))
        self.uses: dict[RuleKey, list[Use]] = dict(uses)

    @cached_property
    def searched_texts(self) -> list[str]:
        return [letters(x.post.text) for x in self.passages]

    def uses_of(self, name: str) -> list[Use]:
        return self.uses.get(rule_key(name), [])

    def containing(self, words: str) -> list[Passage]:
        """Whatever their case, accents and spaces."""
        wanted = letters(words)
        pairs = zip(self.passages, self.searched_texts, strict=True)
        return [passage for passage, text in pairs if wanted in text]

    def count(self, uses: Iterable[Use]) -> int:
        """With their copies, and scaled up to the whole input."""
        return round(sum(use.passage.copies for use in uses) / self.share)

    def _keep(self, passage: Passage) -> Passage:
        """The first of its copies. A hash decides what is kept, so all copies are counted."""
        key = copy_key(passage)
        if first := self._kept.get(key):
            first.copies += 1
            return first
        if _rank(key) < self.share:
            self._kept[key] = passage
            self._bytes += _size(passage)
        while self._bytes > KEPT_BYTES:
            self.share *= _THINNING
            self._kept = {key: x for key, x in self._kept.items() if _rank(key) < self.share}
            self._bytes = sum(map(_size, self._kept.values()))
        return passage

    def _draw(self, passage: Passage) -> None:
        """Reservoir sampling."""
        for mention in passage.mentions:
            self.mentions += 1
            if len(self.draws) < MOST_DRAWS:
                self.draws.append(Use(passage, mention))
            elif (at := self._rng.randrange(self.mentions)) < MOST_DRAWS:
                self.draws[at] = Use(passage, mention)


def letters(text: str) -> str:
    return squeeze(fold(unescaped(text)))


def _batches(posts: Iterable[Post], finding: Finding) -> Iterator[list[Post]]:
    """The posts without their other columns. Each has `--near`, so that its label does."""
    batch, characters = [], 0
    for x in posts:
        batch.append(Post(x.text, x.id, x.near or finding.near, x.context, language=x.language))
        characters += 1 + len(x.text) + sum(map(len, x.context))
        if characters > _BATCH_CHARACTERS:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch


def _rank(key: str) -> float:
    return crc32(key.encode(errors="surrogatepass")) / _HASHES


def _size(passage: Passage) -> int:
    characters = len(passage.post.text) + sum(map(len, passage.post.context))
    mentions = len(passage.mentions)
    return _BYTES_A_POST + _BYTES_A_MENTION * mentions + _BYTES_A_CHARACTER * characters
