"""Everyday posts on sport, people, works and brands, in which a town's name is often no place."""

import re
import tomllib
from collections.abc import Callable
from functools import partial
from pathlib import Path
from random import Random

from jorl._core.labels import LabeledPost
from jorl._gazetteer.profile import Profile
from jorl._kernel.core import WordClass
from jorl._places.training.editing import Edit, edited
from recipes.places.atlas import ANY_ROW, Atlas, at_position, by_popularity, written
from recipes.places.names import Pool, listed_words
from recipes.places.people import People
from recipes.places.wording import Run, in_a_row, name_run

_FOLDER = Path(__file__).parent
_SLOT = re.compile(r"\{(\w+)\}|\[(.+?)\]")
_ENGLISH_SPEAKING = ("US", "GB", "CA", "AU", "IE", "NZ")
_FOOTBALLING = ("GB", "ES", "IT", "DE", "FR", "NL", "PT")


class Everyday:
    def __init__(self, atlas: Atlas, people: People, venues: list[str], words: Pool[str]) -> None:
        lines = (_FOLDER / "posts.txt").read_text("utf-8").splitlines()
        self._lines = [line for line in lines if not line.startswith("# ")]
        lists = tomllib.loads((_FOLDER / "names.toml").read_text("utf-8"))
        self._listed = {slot: re.split(r",\s", names.strip()) for slot, names in lists.items()}
        self._atlas, self._venues = atlas, venues
        self._nicknames = [*listed_words(WordClass.TEAM), *self._listed["nickname"]]
        towns = [x for x in atlas.profiles if x.kind == "city"]
        british = by_popularity([x for x in towns if x.country == "GB"], 1)
        home = by_popularity([x for x in towns if x.country in _ENGLISH_SPEAKING], 1)
        states = [x for x in atlas.profiles if x.kind == "state" and x.country == "US"]
        countries, cities = atlas.of_kind["country"], by_popularity(towns, 1.6)
        self._places: dict[str, tuple[Pool[Profile], ...]] = {
            "town": (home, home, british),
            "city": (cities, home),
            "state": (by_popularity(states, 0.5),),
            "country": (countries,),
            "area": (home, cities, countries, atlas.famous),
        }
        self._club_towns = by_popularity([x for x in towns if x.country in _FOOTBALLING], 1.3)
        self._team_towns = by_popularity([*(x for x in towns if x.country == "US"), *states], 1.2)
        self._others: dict[str, Callable[[Random], str]] = {
            **{slot: partial(Random.choice, seq=names) for slot, names in self._listed.items()},
            "club": self._club,
            "team": lambda rng: f"{self._team_towns.draw(rng).name} {rng.choice(self._nicknames)}",
            "nation": lambda rng: countries.draw(rng).name,
            "given": people.given_name,
            "surname": people.surname,
            "person": lambda rng: f"{people.given_name(rng)} {people.surname(rng)}",
            "word": words.draw,
            "n": lambda rng: str(rng.randrange(rng.choice((5, 40)))),
            "score": lambda rng: f"{rng.randrange(5)}-{rng.randrange(4)}",
        }

    def post(self, rng: Random) -> LabeledPost:
        lines = rng.sample(self._lines, rng.choice((1, 1, 1, 2)))
        return in_a_row([self.filled(line, rng) for line in lines], rng)

    def filled(self, line: str, rng: Random) -> LabeledPost:
        if rng.random() < 0.5:
            line = line[0].upper() + line[1:]
        edits = [
            Edit(*x.span(), *(self._filler(x[1], rng) if x[1] else name_run(x[2], ANY_ROW)))
            for x in _SLOT.finditer(line)
        ]
        return edited(LabeledPost(line, ()), edits)

    def name(self, slot: str, rng: Random) -> str:
        """A name that is no place, such as a "club", "band", "work" or "brand"."""
        return self._others[slot](rng)

    def _filler(self, slot: str, rng: Random) -> Run:
        if slot == "village":
            village = rng.choice(self._atlas.villages)
            return name_run(village.name, at_position(village))
        if slot == "venue":
            return name_run(rng.choice(self._venues), None)
        if slot not in self._places:
            return Run(self.name(slot, rng))
        place = rng.choice(self._places[slot]).draw(rng)
        name = written(place, rng) if slot in ("state", "country") else place.name
        return name_run(name, self._atlas.link(place, name))

    def _club(self, rng: Random) -> str:
        draw = rng.random()
        if draw < 0.3:
            return rng.choice(self._listed["club"])
        return (self._club_towns if draw < 0.75 else self._team_towns).draw(rng).name
