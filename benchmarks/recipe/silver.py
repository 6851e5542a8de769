"""Self-training: a first model labels unlabeled posts, where it is sure.

It reads them with their capitals. The next model sees them recased, and so learns words that the
labeled sets lack.
"""

from collections.abc import Iterable

from jorl._model.model import Model
from jorl._posts.labeled import Label, LabeledPost
from jorl._text.words import name_words


def silver_posts(teacher: Model, texts: Iterable[str], sure_margin: float) -> list[LabeledPost]:
    decoder = teacher.decoder()
    posts = {}
    for text in texts:
        labels = tuple(
            Label(start, end, ignore=margin < sure_margin)
            for start, end, _, margin, _ in decoder.decode(text)
        )
        opening = tuple(name_words(text.split(": ", 1)[-1])[:6])
        posts[opening] = LabeledPost(text, labels)
    return list(posts.values())
