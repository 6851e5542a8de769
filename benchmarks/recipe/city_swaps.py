"""Moves a post into one city's own list of places, with its chains, streets and part names."""

from dataclasses import replace
from random import Random

from benchmarks.recipe.editing import Edit, edited
from benchmarks.recipe.names import Pool, street_name
from benchmarks.recipe.world_swaps import ANY_ROW, in_hashtag
from jorl._gazetteer.compiler import compile_gazetteer
from jorl._gazetteer.names import surface_forms
from jorl._gazetteer.profile import Profile
from jorl._kernel.core import Form, haversine_km
from jorl._posts.labeled import NIL, Label, LabeledPost, LinkLabel

# London, Sydney, Los Angeles, Manila, Mumbai, Dublin, Vancouver and Hong Kong.
CITY_CENTRES = (
    (51.51, -0.12),
    (-33.87, 151.2),
    (34.05, -118.3),
    (14.58, 121.02),
    (19.07, 72.87),
    (53.35, -6.26),
    (49.26, -123.1),
    (22.32, 114.17),
)
_RADIUS_KM = 30
_SHOPS = 400
_CHAINS = 60
_CATEGORIES = ("cafe", "restaurant", "bar", "shop", "hotel", "supermarket", "bakery")


class CitySwaps:
    def __init__(
        self,
        centre: tuple[float, float],
        articles: list[Profile],
        venues: list[str],
        chance: Random,
    ) -> None:
        places = [
            replace(place)
            for place in articles
            if abs(place.lat - centre[0]) < 0.3
            and haversine_km(*centre, place.lat, place.lon) < _RADIUS_KM
        ]
        self._host_of: dict[str, Profile] = {}
        self._venues = venues
        shops: list[Profile] = []
        for number, name in enumerate(chance.sample(venues, min(_SHOPS, len(venues)))):
            category = chance.choice(_CATEGORIES)
            for _ in range(chance.randrange(2, 15) if number < _CHAINS else 1):
                host = chance.choice(places)
                street = street_name(chance.choice(places).name.split()[0], chance)
                shop = Profile(
                    f"shop:{len(shops)}", name, host.lat, host.lon, categories=(category,)
                )
                shop.address = f"{chance.randrange(1, 300)} {street}, {host.name}"
                self._host_of[shop.id] = host
                shops.append(shop)
        self._places = Pool(places, [place.popularity for place in places])
        self._shops = shops
        self._profiles = places + shops
        # Many lists say nothing of popularity.
        if chance.random() < 0.3:
            for place in places:
                place.popularity = 0
        self.gazetteer = compile_gazetteer(self._profiles)

    def moved(self, post: LabeledPost, chance: Random) -> LabeledPost:
        edits = []
        for label in post.labels:
            if label.ignore:
                continue
            draw = chance.random()
            if in_hashtag(post.text, label) or draw < 0.1:
                old = post.text[label.start : label.end]
                text, labels = old, [Label(0, len(old), self._unless_listed(old))]
            elif draw < 0.4:
                text, labels = self._shop(chance)
            else:
                place = self._places.draw(chance)
                text = _informal(place, chance)
                labels = [Label(0, len(text), self._link(place, text))]
            edits.append(Edit(label.start, label.end, text, tuple(labels)))
        return edited(post, edits)

    def _shop(self, chance: Random) -> tuple[str, list[Label]]:
        shop = chance.choice(self._shops)
        name = shop.name
        if chance.random() < 0.15 and not name.lower().endswith(shop.categories[0]):
            name += f" {shop.categories[0].title()}"
        if chance.random() < 0.5:
            return name, [Label(0, len(name), self._link(shop, shop.name))]
        host = self._host_of[shop.id]
        host_name = _informal(host, chance)
        text = (
            name + chance.choice((" at ", " at ", " in ", " ", " @ ", " near ", ", ")) + host_name
        )
        return text, [
            Label(0, len(name), LinkLabel(ids=frozenset((shop.id,)))),
            Label(len(text) - len(host_name), len(text), LinkLabel(ids=frozenset((host.id,)))),
        ]

    def _link(self, place: Profile, name: str) -> LinkLabel:
        rows = self.gazetteer.places.rows_named(name)
        is_first = bool(rows) and self._profiles[rows[0][0]] is place
        return LinkLabel(ids=frozenset((place.id,))) if is_first else ANY_ROW

    def _unless_listed(self, name: str) -> LinkLabel | None:
        return None if self.gazetteer.places.rows_named(name) else NIL


def _informal(place: Profile, chance: Random) -> str:
    draw = chance.random()
    wanted = Form.PARTIAL if draw < 0.3 else Form.INITIALS if draw < 0.4 else None
    forms = [" ".join(words) for words, form in surface_forms(place, 1) if form == wanted]
    if not forms:
        return place.name
    return forms[0].upper() if wanted == Form.INITIALS else chance.choice(forms).title()
