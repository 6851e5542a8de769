"""Phrases that the page and the terminal share."""

from jorl._core.results import Link


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def place_name(link: Link) -> str:
    names = dict.fromkeys((link.name, link.address, link.admin1, link.country_name))
    return ", ".join(filter(None, names))


def meaning(link: Link | None, is_place: bool) -> str:
    if link:
        return place_name(link)
    return "a place that is not in the list" if is_place else "no place"
