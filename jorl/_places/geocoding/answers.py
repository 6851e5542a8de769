"""What `locate` and `max_radius` do to a geocoded string, which has one mention at most."""

from jorl._core.results import LocatedResult, Mention, Result, place_at


def is_within(mention: Mention, max_radius: float | None) -> bool:
    radius_km = mention.link and mention.link.radius_km
    return not (max_radius and radius_km) or radius_km <= max_radius


def at_its_mention(result: Result) -> LocatedResult:
    places = (place_at(x.link, x.start, x.end) for x in result.mentions if x.link)
    details = result.error, result.author, result.time, result.near
    return LocatedResult(result.id, result.text, result.mentions, *details, next(places, None))
