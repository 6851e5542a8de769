"""What `locate` and `max_radius` do to a geocoded string, which has one mention at most."""

from jorl._core.results import LocatedResult, Location, Mention, Result


def is_within(mention: Mention, max_radius: float | None) -> bool:
    radius_km = mention.link and mention.link.radius_km
    return not (max_radius and radius_km) or radius_km <= max_radius


def at_its_mention(result: Result) -> LocatedResult:
    places = (
        Location(link.lat, link.lon, link.radius_km, x.start, x.end, "place", link)
        for x in result.mentions
        if (link := x.link) and link.radius_km
    )
    details = result.error, result.author, result.time, result.near
    return LocatedResult(result.id, result.text, result.mentions, *details, next(places, None))
