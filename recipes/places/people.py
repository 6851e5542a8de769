"""People's names that are also towns' names, drawn about as often as they mean a person."""

from random import Random

import numpy as np

from jorl._gazetteer.profile import Profile
from jorl._kernel.core import WordClass, fold, hash_text
from jorl._languages.language import Language
from recipes.places.names import Pool, listed_words
from recipes.places.semantics import SEMANTICS

_LIKELY_PERSON = 5  # a level


class People:
    def __init__(self, profiles: list[Profile], language: Language) -> None:
        hashes = np.frombuffer(language.vector_words, "<u8").tolist()
        records = dict(zip(hashes, np.frombuffer(language.semantics, SEMANTICS), strict=True))
        weights = {}
        for name in sorted({x.name for x in profiles if x.kind == "city" and x.name.isalpha()}):
            word = records.get(hash_text(fold(name)))
            if word is not None and word["person"] >= _LIKELY_PERSON:
                weights[name] = 2.0 ** (int(word["person"]) + int(word["frequency"]))
        self._given_names = listed_words(WordClass.GIVEN_NAME)
        self._namesakes = Pool(list(weights), list(weights.values()))
        surnames = sorted(weights.keys() - set(self._given_names))
        self._surnames = Pool(surnames, [weights[name] for name in surnames])

    def given_name(self, rng: Random) -> str:
        return rng.choice(self._given_names) if rng.random() < 0.5 else self._namesakes.draw(rng)

    def surname(self, rng: Random) -> str:
        return self._surnames.draw(rng)
