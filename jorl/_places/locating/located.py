"""Linking with `locate` or `max_radius`, which are steps after it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from jorl._core.linking import link_in_batches
from jorl._core.post import Post, checked_point
from jorl._core.results import LocatedResult, Location, Mention, Result
from jorl._places.finders import Finder
from jorl._places.finding import Finding
from jorl._places.locating.locator import Locator
from jorl._places.locating.scene import Name, Scene
from jorl._places.pieces import decode_in_pieces
from jorl._places.pipeline import Decoded


@dataclass(frozen=True, slots=True)
class Locating:
    finding: Finding
    locator: Locator | None
    max_radius: float | None

    def of_post(self, post: Post) -> Result:
        f = self.finding
        text, near = str.__str__(post.text), f.points(post.near, post.context)

        gazetteer = f.model.gazetteer

        def linked(text: str) -> tuple[tuple[Mention, ...], list[Name]]:
            def decode(finder: Finder) -> list[Decoded]:
                finder.expect(*(f.language or f.expectations.of_tag(post.language)))
                return list(decode_in_pieces(finder, gazetteer, text, near, f.allowed))

            decoded = f.model.finders.run(decode)
            mentions = f._mentions(text, decoded)
            kept = {x.start: x.confidence for x in mentions}
            return mentions, [
                Name(
                    a,
                    b,
                    row,
                    kept[a],
                    [r for _, r in sorted(rivals)[::-1] if r >= 0],
                    kept[a] * (row >= 0),
                )
                for a, b, row, _, rivals in decoded
                if a in kept
            ]

        mentions, names = linked(text)
        places = [
            Location(link.lat, link.lon, link.radius_km, x.start, x.end, "place", link)
            for x in mentions
            if (link := x.link) and link.radius_km
        ]
        main = min(places, key=lambda place: place.radius_km, default=None)
        scene = Scene(text, names, main, near, f.allowed, lambda text: linked(text)[1])
        most = self.max_radius or float("inf")
        mentions = tuple(x for x in mentions if not x.link or (x.link.radius_km or 0) <= most)
        fields = (
            post.id,
            post.text,
            mentions,
            None,
            post.author,
            post.time,
            checked_point(post.near),
        )
        if not self.locator:
            return Result(*fields)
        location = self.locator.locate(scene)
        return LocatedResult(*fields, location if location and location.radius_km <= most else None)

    def of_many(self, posts: Iterable[object]) -> Iterator[Result]:
        return link_in_batches(posts, self.of_post, self, lambda xs: self(list(map(Post, xs))))

    def __call__(self, posts: Sequence[Post]) -> list[Result]:
        return list(map(self.of_post, posts))
