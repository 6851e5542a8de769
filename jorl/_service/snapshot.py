"""The training data in a bucket, read once for a run."""

import hashlib
import json
import time
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from io import BufferedReader
from itertools import islice

from jorl._core.errors import JorlError
from jorl._core.labels import LabeledPost
from jorl._core.members import members
from jorl._core.opening import reading
from jorl._core.post import Post
from jorl._core.s3.bucket import Bucket, Listed
from jorl._core.tables.lines import BadLine
from jorl._io.readers.files import PostFiles
from jorl._io.readers.labeled_files import read_labeled_members
from jorl._io.readers.posts import items_of
from jorl._io.readers.sheets.labels import SheetUse
from jorl._places.adaptation.sampling import Sample, sample
from jorl._places.model import Model
from jorl._places.training.evidence import weights_share
from jorl._places.training.known_links import with_known_links

FOLDERS = LABELED, DEV, HELD_BACK, UNLABELED = "labeled", "dev", "held-back", "unlabeled"
FEWEST_POSTS = 10  # in each of the three sets, to train the weights
MAX_POSTS = 200_000  # to train on, from each folder
MAX_CHARACTERS = 60_000_000  # in the unlabeled posts of the two views
READING_SECONDS = 360  # for unlabeled/, of the function's 900

_SPLIT_ONE_IN = 7
_NAMED_PROBLEMS = 100


def list_data(bucket: Bucket) -> dict[str, list[Listed]]:
    return {x: [listed for listed in bucket.under(x).listing() if listed.size] for x in FOLDERS}


def fingerprint(files: dict[str, list[Listed]], settings: object) -> str:
    listed = [(folder, x.key, x.etag) for folder, xs in files.items() for x in xs]
    return hashlib.sha256(json.dumps([listed, settings]).encode()).hexdigest()[:32]


@dataclass
class Snapshot:
    bucket: Bucket
    files: dict[str, list[Listed]]
    problems: list[str] = field(default_factory=list)  # only the first are kept
    problem_count: int = 0

    def labeled_sets(self, serving: Model) -> dict[str, list[LabeledPost]]:
        """The training, dev and held-back sets.

        A set with no files of its own gets a share of the labeled posts, chosen by a hash of their
        text, so that a post that scores one run never trains another. If that would leave too few
        to train the weights on, none is taken, as each label is then a correction.
        """
        sets = {
            x: with_known_links(self._labeled(x, serving), serving.gazetteer, self._report)
            for x in (LABELED, DEV, HELD_BACK)
        }
        shares = {
            name: [post for post in sets[LABELED] if _share_of(post.text) == share]
            for share, name in enumerate((DEV, HELD_BACK))
            if not self.files[name]
        }
        split = _apart(sets | shares)
        return split if trained_share(serving, split) or serving.pipeline else _apart(sets)

    def unlabeled(self, is_training: bool) -> tuple[list[Post], Sample]:
        """The first posts, if two views are to train on them, and a sample of all, to adapt to."""
        first: list[Post] = []

        def keeping_the_first(posts: Iterator[Post]) -> Iterator[Post]:
            characters = 0
            for post in posts:
                characters += len(post.text)
                if is_training and len(first) < MAX_POSTS and characters <= MAX_CHARACTERS:
                    first.append(Post(post.text, near=post.near))
                yield post

        sampled = sample(keeping_the_first(self._unlabeled()))
        if is_training and len(first) < sampled.read:
            self._report(f"the two views took only the first {len(first):,} unlabeled posts")
        return first, sampled

    def _unlabeled(self) -> Iterator[Post]:
        deadline, count = time.monotonic() + READING_SECONDS, 0
        for item in self._items(UNLABELED, self._read_posts):
            if time.monotonic() >= deadline:
                self._report(f"there was time to read only the first {count:,} unlabeled posts")
                return
            if isinstance(item, Post):
                count += 1
                yield item

    def _read_posts(self, stream: BufferedReader, key: str) -> Iterator[object]:
        return items_of(PostFiles(warn=self._report).only(stream, key))

    def _labeled(self, folder: str, serving: Model) -> list[LabeledPost]:
        use = SheetUse(serving, edits_only=folder == LABELED)
        posts = (
            x for x in self._items(folder, partial(_read_labels, use)) if isinstance(x, LabeledPost)
        )
        with warnings.catch_warnings(record=True, action="always", category=UserWarning) as caught:
            taken = list(islice(posts, MAX_POSTS + 1))
        for left_out in (x for x in caught or () if x.category is UserWarning):
            self._report(str(left_out.message))
        if len(taken) > MAX_POSTS:
            raise JorlError(f"{folder}/ has over {MAX_POSTS:,} posts; train on a machine instead.")
        return taken

    def _items(
        self, folder: str, read: Callable[[BufferedReader, str], Iterator[object]]
    ) -> Iterator[object]:
        for key in (f"{folder}/{listed.key}" for listed in self.files[folder]):
            first_bad, has_good = None, False
            with reading(key), self.bucket.open(key).stream as stream:
                for item in read(stream, key):
                    if isinstance(item, BadLine):
                        first_bad = first_bad or item
                        self._report(str(item))
                    else:
                        has_good = True
                        yield item
            if first_bad and not has_good:
                raise JorlError(f"No line of {key} could be read. {first_bad}.")

    def _report(self, problem: str) -> None:
        self.problem_count += 1
        if len(self.problems) < _NAMED_PROBLEMS:
            self.problems.append(problem)


def trained_share(serving: Model, sets: dict[str, list[LabeledPost]]) -> float:
    """How far these sets may move the weights."""
    is_enough = min(map(len, sets.values())) >= FEWEST_POSTS
    return weights_share(serving, sets[LABELED]) if is_enough else 0.0


def _apart(sets: dict[str, list[LabeledPost]]) -> dict[str, list[LabeledPost]]:
    unseen = {post.text for post in sets[DEV] + sets[HELD_BACK]}
    return sets | {LABELED: [post for post in sets[LABELED] if post.text not in unseen]}


def _read_labels(use: SheetUse, stream: BufferedReader, key: str) -> Iterator[object]:
    return read_labeled_members(members(stream, key), use=use)


def _share_of(text: str) -> int:
    digest = hashlib.sha256(text.encode(errors="replace")).digest()
    return int.from_bytes(digest[:8]) % _SPLIT_ONE_IN
