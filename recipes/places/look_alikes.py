"""People, teams, brands and works with a place in their names, as examples of what is no place."""

from random import Random

from jorl._core.labels import LabeledPost
from jorl._kernel.core import WordClass
from jorl._places.training.editing import Edit, edited
from recipes.corpora import NameType, Slot, name_type
from recipes.places.atlas import Atlas
from recipes.places.everyday import Everyday
from recipes.places.names import Pool, listed_words


class LookAlikes:
    def __init__(self, atlas: Atlas, everyday: Everyday) -> None:
        towns = [
            x for x in atlas.profiles if x.kind == "city" and x.country in ("US", "GB", "CA", "AU")
        ]
        one_word = [town for town in towns if town.name.isalpha()]
        self._surnames = Pool(one_word, [town.popularity**0.5 for town in one_word])
        self._home_towns = Pool(towns, [town.popularity**1.5 for town in towns])
        self._given_names, self._teams = map(listed_words, (WordClass.GIVEN_NAME, WordClass.TEAM))
        self._everyday = everyday
        # Jordan, Georgia, Sydney: given names that are better known as places than most places are.
        self._famous_given_names = [
            name for name in self._given_names if (x := atlas.first(name)) and x.popularity > 1e6
        ]
        self._rare_surnames = [x.name for x in atlas.villages if x.name.isalpha()]

    def filled(self, slot: Slot, rng: Random) -> LabeledPost:
        words = slot.post.text[slot.name.start : slot.name.end].split()
        if name_type(slot.name) == NameType.WORK:
            words = [self._everyday.name(rng.choice(("work", "work", "brand")), rng)]
        elif name_type(slot.name) == NameType.ORGANISATION and rng.random() < 0.4:
            words = [self._everyday.name(rng.choice(("brand", "band")), rng)]
        elif name_type(slot.name) == NameType.ORGANISATION:
            words = [self._home_towns.draw(rng).name, rng.choice(self._teams)]
        elif len(words) == 1 and rng.random() < 0.15:
            words[0] = self._surname(rng)
        elif len(words) == 1 or rng.random() < 0.5:
            is_famous = rng.random() < 0.2
            words[0] = rng.choice(self._famous_given_names if is_famous else self._given_names)
        else:
            words[-1 if rng.random() < 0.7 else 0] = self._surname(rng)
        return _named(slot, " ".join(words))

    def named_twice(self, first: Slot, second: Slot, rng: Random) -> list[LabeledPost]:
        """One post names a person in full, and the next by a surname that is also a town's name."""
        surname = self._home_towns.draw(rng).name if rng.random() < 0.1 else self._surname(rng)
        return [
            _named(first, f"{rng.choice(self._given_names)} {surname}"),
            _named(second, surname),
        ]

    def _surname(self, rng: Random) -> str:
        return (
            rng.choice(self._rare_surnames) if rng.random() < 0.2 else self._surnames.draw(rng).name
        )


def _named(slot: Slot, name: str) -> LabeledPost:
    return edited(slot.post, [Edit(slot.name.start, slot.name.end, name)])
