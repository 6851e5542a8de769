"""Copies of a language's posts with other names in them, which teach contexts and not names."""

import re
from random import Random

from jorl._core.labels import NIL, Label, LabeledPost
from jorl._gazetteer.profile import Profile
from jorl._kernel.core import WordClass
from jorl._places.training.editing import Edit, edited
from recipes.languages.folders import Folder, plain
from recipes.languages.names import Names
from recipes.places.atlas import ANY_ROW, area_of, row_of
from recipes.places.wording import Run, joined, name_run
from recipes.places.world_swaps import in_hashtag

_TRIES = 12
_KINDS = (*("city",) * 5, "state", "state", "county", "neighbourhood", "site")
_PRIORITY_OF_THE_FAMOUS = 90  # beside another area, such a name is one of a list
_SEPARATORS = (*(", ",) * 6, " - ", "-", "/", " ", "\n")
_UNSPACED_SEPARATORS = ("、", "、", "・", "・", " ", "\u3000", "や", "と", "〜", "\n")
_JOINTS = (", ", ", ", ", ", " (", " - ", " ")
_DATELINES = ("{} - ", "{} – ", "{}: ", "{}. ", "{} | ", "[{}] ")
_UNSPACED_DATELINES = ("【{}】", "{} ")
_RETWEET = re.compile(r"^(?:RT @\w+ ?: )?")


class Swaps:
    def __init__(self, folder: Folder, names: Names) -> None:
        self._listed = folder.listed
        # In Russian the name after it would need a case.
        is_latin = "latin" in folder.grammar["scripts"]
        self._words_for_in = [x for x, y in folder.listed.items() if y[0] == "in" and is_latin][:1]
        self._and = next((x for x, y in folder.listed.items() if y[0] == "and"), "")
        self._street_words = sorted(x for x in folder.words_of(WordClass.STREET_WORD) if len(x) < 8)
        self._grammar, self._names = folder.grammar, names
        self._readings: dict[str, tuple[Profile, str] | None] = {}
        self._final_letters = {
            plain(base)[-1] for bases in self._grammar["endings"].values() for base in bases if base
        }

    def moved(self, post: LabeledPost, rng: Random) -> LabeledPost | None:
        """Each place that the gazetteer has becomes another, in the same grammatical form."""
        edits = []
        for label in post.labels:
            if not label.ignore and (run := self._other(post, label, rng)):
                if in_hashtag(post.text, label):
                    gap = "_" if self._grammar["prefixes"] else ""
                    run = name_run(re.sub(r"\W+", gap, run.text), run.labels[0].link)
                edits.append(Edit(label.start, label.end, *run))
        return edited(post, edits) if edits else None

    def with_dateline(self, post: LabeledPost, rng: Random) -> LabeledPost | None:
        """A town outside any sentence, as news has it: before the text, or as a hashtag."""
        name = self._names.written(self._names.draw("city", rng), rng)
        start = len(_RETWEET.findall(post.text)[0])
        if not name or any(x.start < start for x in post.labels):
            return None
        link = self._names.link(name)
        if rng.random() < 0.5:
            frames = _UNSPACED_DATELINES if "han" in self._grammar["scripts"] else _DATELINES
            before, after = rng.choice(frames).split("{}")
            return edited(post, [Edit(start, start, *joined(before, name_run(name, link), after))])
        name = re.sub(r"\W+", "_" if self._grammar["prefixes"] else "", name)
        tag = name_run(name.lower() if rng.random() < 0.3 else name, link)
        if rng.random() < 0.5:
            return edited(
                post, [Edit(start, start, *joined("#", tag, rng.choice((" ", " ", ": "))))]
            )
        return edited(post, [Edit(len(post.text), len(post.text), *joined(" #", tag))])

    def _street(self, rng: Random) -> Run:
        """A compound such as "Lindenweg", whose rows no list has."""
        name = self._names.draw("city", rng).name.split()[0]
        word = rng.choice((name, *rng.choices(self._names.look_alikes, k=2)))
        return name_run(word + rng.choice(self._street_words), NIL)

    def _other(self, post: LabeledPost, label: Label, rng: Random) -> Run | None:
        mention = post.text[label.start : label.end]
        if mention not in self._readings:
            self._readings[mention] = self._names.reading(mention)
        if (reading := self._readings[mention]) is None:
            return None
        old, form = reading
        if self._grammar["has_compounds"] and old.kind == "city" and rng.random() < 0.12:
            return self._street(rng)
        # The corpora are mostly countries and capitals, which are easy.
        kind = rng.choice(_KINDS) if rng.random() < 0.5 else old.kind
        # "Il Po", "la Garonne": a river's bare name follows an article.
        if self._gloss_before(post, label) == "the" and rng.random() < 0.4:
            kind = "water"
        for _ in range(_TRIES):
            place = self._names.draw(kind, rng)
            name = self._names.written(place, rng) or place.name
            if inflected := self._inflected(name, plain(mention), form, mention):
                is_alone = len(post.labels) == 1 and not in_hashtag(post.text, label)
                if is_alone and inflected == name and rng.random() < 0.15:
                    return self._list(rng)
                if is_alone and inflected == name and rng.random() < 0.3:
                    if kind == "city":
                        return self._with_area(place, name, rng)
                    if kind in ("site", "neighbourhood"):
                        return self._site_in_town(name, rng)
                return name_run(inflected, self._names.link(name))
        return None

    def _list(self, rng: Random) -> Run:
        """Among places of one country, a name means its row there."""
        peers, runs = self._names.peers(rng), []
        is_settled = len(peers) > 2 and len({x.country for x in peers}) == 1
        for place in peers:
            name = self._names.written(place, rng) or place.name
            there = [x for x, _ in self._names.rows(name) if x.country == place.country]
            runs.append(name_run(name, row_of(there[0]) if is_settled and there else ANY_ROW))
        is_unspaced = "han" in self._grammar["scripts"]
        gap = rng.choice(_UNSPACED_SEPARATORS if is_unspaced else _SEPARATORS)
        last = f" {self._and} " if gap == ", " and self._and and rng.random() < 0.7 else gap
        gaps = [*[gap] * (len(runs) - 2), last, ""][-len(runs) :]
        return joined(*(x for pair in zip(runs, gaps, strict=True) for x in pair))

    def _gloss_before(self, post: LabeledPost, label: Label) -> str:
        before = plain("".join(post.text[: label.start].split()[-1:]))
        return self._listed[before][0] if before in self._listed else ""

    def _site_in_town(self, name: str, rng: Random) -> Run | None:
        """A landmark in a town of another country is a namesake that has no row."""
        town = self._names.draw("city", rng)
        town_name = self._names.written(town, rng)
        if not (town_name and self._words_for_in) or any(
            x.country == town.country for x, _ in self._names.rows(name)
        ):
            return None
        joint = f" {rng.choice(self._words_for_in)} "
        return joined(name_run(name, NIL), joint, name_run(town_name, self._names.link(town_name)))

    def _inflected(self, name: str, word: str, form: str, mention: str) -> str | None:
        """The name with the affix that turns `form` into `word`, if it can take that."""
        if word == form:
            return name
        if self._grammar["prefixes"]:
            kept = _shared_start(word[::-1], form[::-1])
            base = form[: len(form) - kept]
            return word[: len(word) - kept] + name[len(base) :] if name.startswith(base) else None
        kept = _shared_start(word, form)
        base, ending = form[kept:], mention[len(mention) - len(word) + kept :].lower()
        fits = plain(name).endswith(base) if base else plain(name)[-1:] not in self._final_letters
        return name[: len(name) - len(base)] + ending if fits and name.isalpha() else None

    def _with_area(self, town: Profile, name: str, rng: Random) -> Run | None:
        """A town and its state or country, or one that has no town of that name."""
        kind = rng.choice(("state", "state", "country"))
        area, link = area_of(town, kind), row_of(town)
        if rng.random() < 0.35:
            area, link = area_of(self._names.draw("city", rng), kind), NIL
        if area is None or not (area_name := self._names.written(area, rng)):
            return None
        inside = [x for x, _ in self._names.rows(name) if x is area or area.holds(x)]
        is_famous = any(x > _PRIORITY_OF_THE_FAMOUS for _, x in self._names.rows(name))
        if len(inside) != (link != NIL) or (link == NIL and is_famous):
            return None
        if "han" in self._grammar["scripts"]:
            return name_run(area_name + name, link) if kind == "state" and link != NIL else None
        joint = rng.choice(_JOINTS[: 3 if link == NIL else None])
        if self._words_for_in and rng.random() < 0.2:
            joint = f" {rng.choice(self._words_for_in)} "
        ending = ")" if joint == " (" else ""
        return joined(name_run(name, link), joint, name_run(area_name, row_of(area)), ending)


def _shared_start(first: str, second: str) -> int:
    pairs = enumerate(zip(first, second, strict=False))
    return next((at for at, (x, y) in pairs if x != y), min(len(first), len(second)))
