"""Labeled files as the commands read them, with each label that does not fit named by its line."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from jorl._cli.problems import Problems
from jorl._errors import JorlError
from jorl._gazetteer.gazetteer import Gazetteer
from jorl._posts.labeled import Label, LabeledPost
from jorl._posts.labeled_files import read_labeled


def read_labels(
    paths: Iterable[Path], place_types: str | None, problems: Problems
) -> list[LabeledPost]:
    types = [type_.strip() for type_ in place_types.split(",")] if place_types else []
    posts: list[LabeledPost] = []
    for path in paths:
        before = len(posts)
        posts += problems.sift(read_labeled(path, types))
        if len(posts) == before:
            raise JorlError(f"{path} holds no labeled post.")
    return posts


def with_known_links(
    posts: Sequence[LabeledPost], gazetteer: Gazetteer, problems: Problems
) -> list[LabeledPost]:
    """A link to an id that no row has would teach NIL; its span is kept, and the link left open."""
    ids = {id_ for post in posts for x in post.labels if x.link for id_ in x.link.ids}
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
        problems.report(f"{post.origin}: the gazetteer has no row {first!r} for {name!r}")
        return replace(label, link=None)

    return [replace(post, labels=tuple(checked(post, x) for x in post.labels)) for post in posts]
