"""Copies of a language's posts in which a town's name stands where no place does."""

import re
from collections.abc import Container
from random import Random

from jorl._core.evaluation import overlapping
from jorl._core.labels import LabeledPost
from jorl._kernel.core import WordClass
from jorl._places.training.editing import Edit, edited
from recipes.languages.folders import Folder, plain
from recipes.languages.names import Names

_INNER_NAME = re.compile(r"(?<=\S )[^\W\d_]{4,}")
_WORD = re.compile(r"(?<![^ ])[^\W\d_]{4,}")


class LookAlikes:
    def __init__(self, folder: Folder, names: Names, people: Container[str]) -> None:
        """`people` are folded words that are mostly names."""
        self._names, self._people, self._endings = names, people, folder.endings
        self._listed, self._prepositions = folder.listed, folder.words_of(WordClass.PREPOSITION)
        self._has_spaces = "han" not in folder.grammar["scripts"]
        self._titles = folder.words_of(WordClass.TITLE) | folder.words_of(WordClass.GIVEN_NAME)

    def as_person(self, post: LabeledPost, rng: Random) -> LabeledPost | None:
        """A person or a firm takes a name that some village has too."""
        words = [
            x
            for x in _INNER_NAME.finditer(post.text)
            if x[0].istitle() and not overlapping(post.labels, x.start() - 1, x.end() + 1)
            if plain(x[0]) in self._people
            or plain(post.text[: x.start()].split()[-1]) in self._titles
        ]
        if not (words and self._names.look_alikes):
            return None
        word = rng.choice(words)
        is_given = plain(word[0]) in self._titles or rng.random() < 0.15
        name = rng.choice((is_given and self._names.given_names) or self._names.look_alikes)
        forms = [
            (end, base)
            for end, base in self._endings
            if len(end) < 3 and plain(word[0]).endswith(end)
        ]
        if forms and (fitting := [x for x in forms if plain(name).endswith(x[1])]):
            end, base = rng.choice(fitting)
            name = name[: len(name) - len(base)] + word[0][-len(end) :]
        return edited(post, [Edit(*word.span(), name)])

    def as_phrase(self, post: LabeledPost, rng: Random) -> LabeledPost | None:
        """An everyday word gives way to everyday words that some town has for its name."""
        words = [
            x
            for x in _WORD.finditer(post.text)
            if not overlapping(post.labels, x.start() - 1, x.end() + 1)
            if plain(x[0]) not in self._listed and plain(x[0]) not in self._people
            if plain("".join(post.text[: x.start()].split()[-1:])) not in self._prepositions
        ]
        if not (words and self._names.phrases and self._has_spaces):
            return None
        word, name = (
            rng.choice(words[:1] if rng.random() < 0.3 else words),
            rng.choice(self._names.phrases),
        )
        name = name.lower() if word[0].islower() and rng.random() < 0.8 else name
        return edited(post, [Edit(*word.span(), name)])
