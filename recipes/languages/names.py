"""Places under the names that one language gives them, arranged for drawing."""

from collections import defaultdict
from collections.abc import Sequence
from random import Random

import numpy as np

from jorl._core.labels import LinkLabel
from jorl._gazetteer.gazetteer import Gazetteer
from jorl._gazetteer.profile import Profile
from jorl._gazetteer.stacking import entries_of
from jorl._kernel.core import HOME_ADVANTAGE, Form, WordClass, name_key, script_of, translation_key
from recipes.languages.folders import Folder, plain
from recipes.languages.frequencies import word_zipfs
from recipes.languages.name_levels import dictionary_forms
from recipes.places.atlas import ANY_ROW, by_popularity, row_of

_KINDS = ("country", "state", "county", "city", "neighbourhood", "water")  # the rest are sites
_FAMOUS = 2_000_000  # a popularity
_WIDELY_KNOWN = 66  # a priority, from which a translation needs no advantage at home
_SMALL, _MIDDLING = 25_000, 80_000
_ZIPF_OF_A_SURNAME = 2.9
_CLEAR_LEAD = 8  # in priority
# A town whose name is a word this common is taught by real posts alone.
_ZIPF_OF_A_WORD = 4.3


class Names:
    def __init__(self, folder: Folder, profiles: Sequence[Profile], world: Gazetteer) -> None:
        self._folder, self._profiles = folder, profiles
        self._keys, self._entries = entries_of(world)
        self._home = set(folder.grammar["countries"])
        self._names: dict[str, list[str]] = {}
        groups = defaultdict(list)
        for place in profiles:
            is_home = place.country in self._home
            is_known = (
                is_home
                or place.popularity >= _FAMOUS
                or (place.kind == "water" and folder.code in place.translations)
            )
            if is_known and (names := self._names_of(place)):
                self._names[place.id] = names
                groups[is_home, place.kind if place.kind in _KINDS else "site"].append(place)
        self._pools = {key: by_popularity(places, 0.6) for key, places in groups.items()}
        # Places at home whose name is better known abroad: only the language tells which is meant.
        outranked = [
            x
            for x in (*groups[True, "city"], *groups[True, "state"])
            if (rows := self.rows(self._names[x.id][0])) and rows[0][0].country not in self._home
        ]
        self._outranked = by_popularity(outranked, 0.5) if outranked else None
        zipfs = word_zipfs(folder.frequencies[0])
        # Small towns that are named by everyday words: "Boa Vista", "Esperanza".
        self.phrases = [
            name
            for place in (
                x for x in profiles if x.country in self._home and x.popularity < _MIDDLING
            )
            for name in self._all_names_of(place)[:1]
            if all(zipfs.get(plain(word), 0) >= _ZIPF_OF_A_WORD for word in name.split())
            if all(x.popularity < _MIDDLING for x, _ in self.rows(name))
        ]
        self.given_names = [
            x.title() for x in sorted(folder.words_of(WordClass.GIVEN_NAME)) if self.rows(x)
        ]
        # Small towns' names that are better known as something else, mostly as surnames.
        self.look_alikes = [
            name
            for place in (*groups[True, "city"], *groups[True, "county"])
            if place.popularity < _SMALL and " " not in (name := self._names[place.id][0])
            if zipfs.get(plain(name), 0) >= _ZIPF_OF_A_SURNAME and self._is_small(name)
        ]

    def _is_small(self, name: str) -> bool:
        return all(place.popularity < _SMALL for place, _ in self.rows(name))

    def _all_names_of(self, place: Profile) -> list[str]:
        scripts, code = self._folder.grammar["scripts"], self._folder.code
        names = place.translations.get(code, [])
        if "latin" in scripts:
            names = names or [place.name]
        elif not names and place.country in self._home:
            others = (x for some in place.translations.values() for x in some)
            names = [x for x in others if script_of(x[0]) in scripts][:2]
        return names

    def _names_of(self, place: Profile) -> list[str]:
        names, zipfs = self._all_names_of(place), word_zipfs(self._folder.frequencies[0])
        is_famous = place.popularity >= _FAMOUS
        return [x for x in names if is_famous or zipfs.get(plain(x), 0) < _ZIPF_OF_A_WORD]

    def draw(self, kind: str, rng: Random) -> Profile:
        """Mostly a place of that kind at home."""
        if kind == "city" and self._outranked and rng.random() < 0.15:
            return self._outranked.draw(rng)
        is_home = rng.random() < (0.1 if kind == "country" else 0.7)
        kind = kind if kind in _KINDS else "site"
        pool = self._pools.get((is_home, kind)) or self._pools.get((not is_home, kind))
        return (pool or self._pools[False, "city"]).draw(rng)

    def peers(self, rng: Random) -> list[Profile]:
        """A few places of one kind, mostly in one country."""
        kind = rng.choice(("city", "city", "city", "state", "country"))
        first, *others = (self.draw(kind, rng) for _ in range(30))
        if kind != "country" and rng.random() < 0.8:
            others = [x for x in others if x.country == first.country]
        return list({x.name: x for x in (first, *others)}.values())[: rng.choice((2, 3, 3, 4))]

    def written(self, place: Profile, rng: Random) -> str | None:
        names = self._names.get(place.id)
        return min(rng.choices(names, k=2), key=len) if names else None

    def rows(self, name: str) -> list[tuple[Profile, int]]:
        """The places of a name in this language, with their priorities."""
        key = name_key(name)
        for tried in (translation_key(self._folder.code, key), key):
            if found := self._range(tried):
                entries = self._entries[found.start : found.stop].tolist()
                return [(self._profiles[x[0]], x[-1]) for x in entries if x[1] <= Form.CODE]
        return []

    def _range(self, key: int) -> range:
        return range(*(self._keys.searchsorted(np.uint64(key), x) for x in ("left", "right")))

    def link(self, name: str) -> LinkLabel:
        """The row that the name means in this language, if one clearly does."""
        rows, key = self.rows(name), translation_key(self._folder.code, name_key(name))
        if (
            rows
            and rows[0][1] >= _WIDELY_KNOWN
            and all(x < _WIDELY_KNOWN for _, x in rows[1:])
            and self._range(key)
            and name in self._names.get(rows[0][0].id, ())
        ):
            return row_of(rows[0][0])
        ranked = sorted(
            ((x + HOME_ADVANTAGE * (place.country in self._home), place) for place, x in rows),
            key=lambda x: -x[0],
        )
        is_clear = len(ranked) == 1 or (ranked and ranked[0][0] - ranked[1][0] >= _CLEAR_LEAD)
        return row_of(ranked[0][1]) if is_clear else ANY_ROW

    def reading(self, mention: str) -> tuple[Profile, str] | None:
        """The likeliest place of a mention, and its folded dictionary form."""
        forms = dictionary_forms(self._folder, plain(mention))
        found = [(x, form) for form in forms if (x := self.rows(form))]
        if not found:
            return None
        rows, form = max(found, key=lambda x: x[0][0][1])
        return rows[0][0], form
