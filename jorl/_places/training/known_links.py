from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace

from jorl._core.errors import JorlError
from jorl._core.labels import Label, LabeledPost
from jorl._gazetteer.codes import alpha_2
from jorl._gazetteer.columns import Columns
from jorl._gazetteer.gazetteer import Gazetteer


def linked_ids(posts: Sequence[LabeledPost]) -> set[str]:
    return {id_ for post in posts for x in post.labels if x.link for id_ in x.link.ids}


def in_terms_of(gazetteer: Gazetteer, posts: Sequence[LabeledPost]) -> list[LabeledPost]:
    """The posts with their links' ids and countries written as the gazetteer writes them."""
    whole_ids = _whole_ids({id_ for id_ in linked_ids(posts) if id_.isdecimal()}, gazetteer)
    countries = Columns(gazetteer).countries

    def rewritten(post: LabeledPost, label: Label) -> Label:
        if not label.link or label.ignore:
            return label
        country = label.link.country
        if country and country not in countries:
            country = alpha_2(country)
            if len(country) != 2:
                raise JorlError(
                    f"{post.origin}: {country!r:.40} is no country's code; write one such as FR."
                )
        ids = frozenset(whole_ids.get(id_, id_) for id_ in label.link.ids)
        return replace(label, link=replace(label.link, ids=ids, country=country))

    return [replace(post, labels=tuple(rewritten(post, x) for x in post.labels)) for post in posts]


def _whole_ids(numbers: set[str], gazetteer: Gazetteer) -> dict[str, str]:
    """For each bare number, the one id that ends in it: "geonames:2644688" for 2644688."""
    ending_in = defaultdict(set)
    for id_, _ in gazetteer.ids_and_names() if numbers else ():
        if (number := id_.rpartition(":")[2].rpartition("/")[2]) in numbers:
            ending_in[number].add(id_)
    # If few fit, they fit by chance; if one is an id as it stands, the rest are meant so too.
    if 2 * len(ending_in) < len(numbers) or any(x in ids for x, ids in ending_in.items()):
        return {}
    return {number: min(ids) for number, ids in ending_in.items() if len(ids) == 1}


def with_known_links(
    posts: Sequence[LabeledPost], gazetteer: Gazetteer, report: Callable[[str], object]
) -> list[LabeledPost]:
    """Remove links to ids that the gazetteer lacks, which would teach NIL. Their spans stay."""
    posts = in_terms_of(gazetteer, posts)
    ids = linked_ids(posts)
    known = gazetteer.rows_with_ids(ids).keys()

    def checked(post: LabeledPost, label: Label) -> Label:
        if label.ignore or not (label.link and label.link.ids) or known & label.link.ids:
            return label
        name, first = post.text[label.start : label.end], min(label.link.ids)
        if not known and len(ids) > 2:
            raise JorlError(
                f"{post.origin}: the gazetteer has no row {first!r}, nor any other that the labels "
                "name; give the --gazetteer that they were made for."
            )
        report(f"{post.origin}: the gazetteer has no row {first!r} for {name!r}")
        return replace(label, link=None)

    return [replace(post, labels=tuple(checked(post, x) for x in post.labels)) for post in posts]
