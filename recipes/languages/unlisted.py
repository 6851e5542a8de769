"""Posts in languages with no folder: their words at random, with a well-known name or none."""

from collections.abc import Sequence
from random import Random

from wordfreq import get_frequency_dict

from jorl._core.labels import Label, LabeledPost
from jorl._gazetteer.gazetteer import Gazetteer
from jorl._gazetteer.profile import Profile
from jorl._kernel.core import script_of
from recipes.languages.folders import Folder
from recipes.places.atlas import ANY_ROW, by_popularity
from recipes.places.names import Pool
from recipes.places.wording import Run, joined, name_run

_WELL_KNOWN = 300_000  # a popularity
_PROMINENCE_OF_A_TRUE_NAME = 80


class Unlisted:
    def __init__(self, folder: Folder, profiles: Sequence[Profile], world: Gazetteer) -> None:
        self._world = world
        self._words = []
        for code in folder.frequencies:
            shares = {x: y for x, y in get_frequency_dict(code, "small").items() if x[0].isalpha()}
            script = script_of(next(iter(shares))[0])
            self._words.append((script, Pool(list(shares), list(shares.values()))))
        self._names: dict[tuple[str, str], list[str]] = {}
        places: dict[str, list[Profile]] = {}
        for place in (x for x in profiles if x.popularity >= _WELL_KNOWN):
            others = (x for names in place.translations.values() for x in names if not x.isascii())
            for name in (place.name, *(x for x in others if script_of(x[0]) != "latin")):
                script = script_of(name[0])
                if (script, place.id) not in self._names:
                    places.setdefault(script, []).append(place)
                self._names.setdefault((script, place.id), []).append(name)
        self._places = {script: by_popularity(some, 0.8) for script, some in places.items()}
        self._scripts = Pool(list(places), [len(x) * (y != "latin") for y, x in places.items()])

    def name(self, rng: Random, script: str | None = None) -> Run:
        """In that script, or else in any but Latin."""
        script = script or self._scripts.draw(rng)
        place = self._places[script].draw(rng)
        return name_run(rng.choice(self._names[script, place.id]), ANY_ROW)

    def post(self, rng: Random) -> LabeledPost:
        script, words = rng.choice(self._words)
        runs = [self._word(words.draw(rng)) for _ in range(rng.randrange(1, 14))]
        if rng.random() < 0.6:
            name = self.name(rng, script)
            name = joined("#", name, " ") if rng.random() < 0.15 else name
            runs.insert(0 if rng.random() < 0.2 else rng.randrange(len(runs) + 1), name)
        gaps = ("",) * 7 + ("，",) if script == "han" else (" ",) * 9 + (", ",)
        text, labels = joined(*(x for run in runs for x in (run, rng.choice(gaps))))
        first = text[0].upper() if len(text[0].upper()) == 1 else text[0]
        return LabeledPost(first + text[1:], labels)

    def _word(self, word: str) -> Run:
        """The lists hold names too, in lower case. In Latin letters they may be other words."""
        rows = self._world.places.rows_named(word)
        if not rows or self._world.prominence(rows[0][0]) < _PROMINENCE_OF_A_TRUE_NAME:
            return Run(word)
        if script_of(word[0]) == "latin" or len(word.title()) != len(word):
            return Run(word, (Label(0, len(word), ignore=True),))
        return name_run(word.title(), ANY_ROW)
