"""Labeled posts: the format that training and evaluation read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from jorl._core.errors import PostError
from jorl._core.post import MAX_PIECE_LENGTH, Point, Post, checked_point, checked_post
from jorl._core.results import Article, Link
from jorl._core.tables.rows import whole_number
from jorl._kernel.core import haversine_km


@dataclass(frozen=True, slots=True)
class LinkLabel:
    """The gold link: rows by id, by country code or by distance. With none set, it is NIL."""

    ids: frozenset[str] = frozenset()
    country: str | None = None
    point: Point | None = None
    within_km: float = 0

    def accepts(self, link: Link | Article) -> bool:
        if isinstance(link, Article):
            return link.id in self.ids
        if self.country:
            return link.kind == "country" and (link.country or "").upper() == self.country
        if self.point:
            return haversine_km(*self.point, link.lat, link.lon) <= self.within_km
        return link.id in self.ids

    def __str__(self) -> str:
        if self.point:
            return f"within {self.within_km:g} km of {self.point[0]}, {self.point[1]}"
        return self.country or " or ".join(sorted(self.ids)[:3]) or "NIL"

    def to_dict(self) -> dict[str, Any] | None:
        if self.country:
            return {"country": self.country}
        if self.point:
            return {"lat": self.point[0], "lon": self.point[1], "within_km": self.within_km}
        return {"ids": sorted(self.ids)} if self.ids else None


NIL = LinkLabel()


@dataclass(frozen=True, slots=True)
class Label:
    start: int
    end: int
    link: LinkLabel | None = None  # None: the span is labeled and the link is not
    ignore: bool = False
    type: str | None = None  # as the source corpus names it


@dataclass(frozen=True, slots=True)
class LabeledPost:
    text: str
    labels: tuple[Label, ...]
    linked: bool = False  # whether its links are scored
    near: Point | None = None
    group: str | None = None  # such as the event that it is about
    context: Sequence[str] = ()
    display_names: Mapping[str, str] | None = field(default=None, hash=False)
    origin: str = field(default="", compare=False)  # its file and line
    had_other_types: bool = field(default=False, compare=False)  # whose spans were left out
    language: str | None = None  # its platform's tag
    only_corrects: bool = field(default=False, compare=False)  # it is no reason to train weights

    def unlabeled(self) -> Post:
        return Post(
            self.text,
            near=self.near,
            context=self.context,
            display_names=self.display_names,
            language=self.language,
        )

    def to_dict(self) -> dict[str, Any]:
        mentions = [
            {"start": x.start, "end": x.end, "ignore": x.ignore}
            | ({"link": x.link.to_dict()} if x.link else {})
            for x in self.labels
        ]
        fields = {"text": self.text, "near": self.near, "context": self.context}
        fields |= {"language": self.language} if self.language else {}
        return {**fields, "linked": self.linked, "mentions": mentions}


def labeled_post(fields: dict[str, Any]) -> LabeledPost:
    post = checked_post(fields | {"id": None})  # it is known by its line
    check_length(post.text)
    mentions = fields.get("mentions")
    if not isinstance(mentions, list):
        raise PostError('a labeled post needs a "mentions" list, empty if it names no place')
    labels = sorted((_label(mention, post.text) for mention in mentions), key=lambda x: x.start)
    for first, second in pairwise(label for label in labels if not label.ignore):
        if second.start < first.end:
            raise PostError(f"the mentions at {first.start} and {second.start} overlap")
    return LabeledPost(
        post.text,
        tuple(labels),
        _flag(fields, "linked"),
        post.near,
        fields.get("group"),
        post.context,
        post.display_names,
        language=post.language,
    )


def check_length(text: str) -> None:
    if len(text) > MAX_PIECE_LENGTH:  # training reads a post whole
        raise PostError(
            f"the labeled post has {len(text):,} characters and the limit is "
            f"{MAX_PIECE_LENGTH:,}; split it"
        )


def offset(value: Any) -> int:
    if (number := whole_number(str(value))) is None:
        raise PostError(f"a mention's start and end must be whole numbers, not {value!r:.20}")
    return number


def _label(mention: Any, text: str) -> Label:
    match mention:
        case {"start": start, "end": end}:
            start, end = offset(start), offset(end)
            if not 0 <= start < end <= len(text):
                raise PostError(
                    f"the mention from {start} to {end} does not fit a text of {len(text)} "
                    "characters"
                )
            link = _link_label(mention["link"]) if "link" in mention else None
            return Label(start, end, link, _flag(mention, "ignore"), mention.get("type"))
    raise PostError('each mention needs whole numbers "start" and "end"')


def _flag(fields: dict[str, Any], name: str) -> bool:
    if (value := fields.get(name) or False) not in (True, False):
        raise PostError(f'"{name}" must be true or false')
    return bool(value)


def _row_id(id_: Any) -> str:
    """A data frame writes a whole number as 12.0, in a column that has gaps."""
    if type(id_) is float and id_.is_integer() and abs(id_) < 2**53:
        return str(int(id_))
    if type(id_) not in (str, int):
        raise PostError(f"a link's id must be a string or a whole number, not {id_!r:.20}")
    return str(id_)


def _link_label(link: Any) -> LinkLabel:
    match link:
        case None:
            return NIL
        case {"ids": [_, *_] as ids}:
            return LinkLabel(ids=frozenset(map(_row_id, ids)))
        # A link that `jorl link` wrote has an "id", and its "country" only says where it lies.
        case {"ids": str() | int() | float() as id_} | {"id": str() | int() | float() as id_}:
            return LinkLabel(ids=frozenset([_row_id(id_)]))
        case {"lat": lat, "lon": lon, "within_km": int(km) | float(km)} if km >= 0:
            try:
                return LinkLabel(point=checked_point((lat, lon)), within_km=km)
            except PostError:
                raise PostError("a link's lat and lon are not on the globe") from None
        case {"country": str(country)} if country.strip():
            return LinkLabel(country=country.strip().upper())
    raise PostError('a link must be null or have "ids", "country", or "lat", "lon" and "within_km"')
