"""Turns labeled posts into judgements, by seeing what a model makes of them."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from jorl._core.evaluation import overlapping
from jorl._core.labels import NIL, Label, LabeledPost, LinkLabel
from jorl._core.post import as_points
from jorl._gazetteer.dictionary import with_aliases
from jorl._gazetteer.gazetteer import Gazetteer
from jorl._kernel.core import NO_SITE, site_of
from jorl._places.corrections import Corrections
from jorl._places.expectation import Expectations
from jorl._places.model import Model
from jorl._places.pipeline import Decoded
from jorl._places.training.correcting.carrying import DECISIVE, carried_over, in_own_posts
from jorl._places.training.correcting.hashtags import with_splits_alone
from jorl._places.training.correcting.judgements import (
    Judgement,
    LabeledUse,
    pack_judgements,
    unpack_judgements,
)
from jorl._places.training.correcting.labeled_rows import named_row, other_row
from jorl._places.training.reach import unusable_labels

_MOST_ROUNDS = 30  # each refuses the mentions that took the place of the last round's
_MOST_KEPT_IN_FULL = 5000  # judgements; of more, only those of names that were got wrong are kept
# Of a learned name's entry. Corrections decide where it counts, so it starts from little.
_ALIAS_PRIORITY = 1


def corrected(model: Model, posts: Sequence[LabeledPost]) -> Model:
    """The model, with these labels added to those that it was corrected by before."""
    earlier = unpack_judgements(model.corrections.judgements) if model.corrections else []
    model = with_splits_alone(model, posts)
    # A label with a slip in its offsets must not count against the mention that it meant.
    unusable = set(unusable_labels(model, posts))
    posts = [_ignoring(unusable, post) for post in posts] if unusable else posts
    session = _Session(model, posts)
    session.judge()
    if aliases := session.aliases:
        model = replace(model, gazetteer=with_aliases(model.gazetteer, aliases, _ALIAS_PRIORITY))
        session = _Session(model, posts)
        session.judge()
    # Carrying over may put a mention where another of the labeled posts has none.
    session.refuse_false_mentions(
        lambda new: carried_over(_merged(earlier, new)), is_measured=False
    )
    judgements = _merged(earlier, session.judgements())
    corrections = replace(
        carried_over(judgements),
        splits=model.corrections.splits if model.corrections else (),
        judgements=pack_judgements(judgements),
    )
    return replace(model, corrections=corrections if judgements else None)


def _ignoring(unusable: set[tuple[LabeledPost, Label]], post: LabeledPost) -> LabeledPost:
    labels = (replace(x, ignore=True) if (post, x) in unusable else x for x in post.labels)
    return replace(post, labels=tuple(labels))


def _merged(earlier: list[Judgement], new: list[Judgement]) -> list[Judgement]:
    if len(new) > _MOST_KEPT_IN_FULL:
        names = {x.use.name for x in new if min(x.place_margin, x.link_margin) <= 0}
        names.update(x.use.name for x in earlier)
        new = [x for x in new if x.use.name in names]
    judged_again = {x.use.key for x in new}
    return [x for x in earlier if x.use.key not in judged_again] + new


class _Session:
    """The judgements of some posts, measured against a model that has no bonuses."""

    def __init__(self, model: Model, posts: Sequence[LabeledPost]) -> None:
        self._gazetteer, self._posts = model.gazetteer, posts
        self._decoder = model.decoder()
        self._expectations = Expectations(model.lexicons)
        self._judged: list[dict[tuple[int, int], Judgement]] = [{} for _ in posts]
        self.aliases: list[tuple[str, int]] = []  # that the labels need and the gazetteer lacks

    def judgements(self) -> list[Judgement]:
        """Where copies of a post disagree, the last holds."""
        return list({x.use.key: x for judged in self._judged for x in judged.values()}.values())

    def judge(self) -> None:
        for number, post in enumerate(self._posts):
            self._decoder.correct(Corrections().compiled)
            self._refuse(number, is_measured=True)
            if places := [x for x in post.labels if not x.ignore]:
                self._accept(post, places, self._judged[number])
        self.refuse_false_mentions(in_own_posts, is_measured=True)

    def refuse_false_mentions(
        self, corrections_of: Callable[[list[Judgement]], Corrections], is_measured: bool
    ) -> None:
        for _ in range(_MOST_ROUNDS):
            self._decoder.correct(corrections_of(self.judgements()).compiled)
            if not sum(self._refuse(number, is_measured) for number in range(len(self._posts))):
                return

    def _refuse(self, number: int, is_measured: bool) -> int:
        """Judge the mentions that the post's labels rule out, and count them."""
        post, judged = self._posts[number], self._judged[number]
        margins = {
            (start, end): margin
            for start, end, _, margin, _ in self._decode(post)
            if (start, end) not in judged and _is_false(post, start, end)
        }
        wholes = [*judged, *((x.start, x.end) for x in post.labels if not x.ignore)]
        before = len(judged)
        for (start, end), use in self._uses(post, list(margins)):
            is_fragment = any(first <= start and end <= last for first, last in wholes)
            # A copy of the post may have labeled it a place.
            is_own = is_measured and margins[start, end] < DECISIVE / 2
            margin = -margins[start, end] if is_own else float("inf")
            judged[start, end] = Judgement(use, False, None, margin, is_fragment=is_fragment)
        if len(judged) > before:
            _mark_famous_pieces(judged)
        return len(judged) - before

    def _accept(
        self, post: LabeledPost, labels: list[Label], judged: dict[tuple[int, int], Judgement]
    ) -> None:
        """Judge the labeled places. Forcing their spans shows how far the weights are from each."""
        links = {(x.start, x.end): x.link for x in labels}
        uses = dict(self._uses(post, list(links)))
        keys = {use.key for use in uses.values()}
        unaided = {mention[:2] for mention in self._decode(post)}
        # "Calif" and "Calif." are one use.
        for span in [span for span, x in judged.items() if x.use.key in keys]:
            del judged[span]
        judged |= {span: Judgement(use, True) for span, use in uses.items()}
        self._decoder.correct(in_own_posts(judged.values()).compiled)
        found = {mention[:2]: mention for mention in self._decode(post)}
        for span, use in self._uses(post, list(uses)):
            if mention := found.get(span):
                # A missed span may lead only because its rivals are now refused.
                lead = min(mention[3] - DECISIVE, float("inf") if span in unaided else 0.0)
                judgement = Judgement(use, True, None, lead)
                if link := links[span]:
                    site, margin = self._link(post.text[slice(*span)], link, mention)
                    judgement = judgement._replace(site=site, link_margin=margin)
                judged[span] = judgement

    def _link(self, name: str, link: LinkLabel, mention: Decoded) -> tuple[int, float]:
        """The site of the best row that the label accepts, and its margin over all others."""
        gazetteer, (_, _, chosen, _, rivals) = self._gazetteer, mention
        scored = sorted([(0.0, chosen), *rivals], key=lambda x: -x[0])
        right = [x for x in scored if _accepts(gazetteer, link, x[1])]
        if right:
            score, row = right[0]
            rival = next((x[0] for x in scored if x not in right), -DECISIVE)
            return self._site(row), score - rival
        other = named_row(gazetteer, name, link)
        if other is None and (other := other_row(gazetteer, name, link)) is not None:
            self.aliases.append((name, other))
        # With no row to give, no pin is better than a wrong one.
        return self._site(-1 if other is None else other), -DECISIVE

    def _site(self, row: int) -> int:
        return site_of(self._gazetteer.places, row) if row >= 0 else NO_SITE

    def _decode(self, post: LabeledPost) -> list[Decoded]:
        self._decoder.expect(*self._expectations.of_tag(post.language))
        return self._decoder.decode(post.text, as_points(post.near))

    def _uses(
        self, post: LabeledPost, spans: list[tuple[int, int]]
    ) -> Iterator[tuple[tuple[int, int], LabeledUse]]:
        """Those of the spans that could be mentions."""
        self._decoder.expect(*self._expectations.of_tag(post.language))
        uses = self._decoder.labeled_uses(post.text, spans, as_points(post.near)) if spans else []
        return ((span, LabeledUse(*use)) for span, use in zip(spans, uses, strict=True) if use)


def _mark_famous_pieces(judged: dict[tuple[int, int], Judgement]) -> None:
    """Mark the refused spans that overlap, where one of them is a famous name."""
    refused = {span: x for span, x in judged.items() if not x.is_place}
    spans_at = defaultdict(list)
    for span in refused:
        for at in range(*span):
            spans_at[at].append(span)
    for spans in spans_at.values():
        if len(spans) > 1 and any(refused[x].use.is_famous for x in spans):
            judged |= {x: refused[x]._replace(overlaps_famous_name=True) for x in spans}


def _accepts(gazetteer: Gazetteer, link: LinkLabel, row: int) -> bool:
    return link.accepts(gazetteer.link(row)) if row >= 0 else link == NIL


def _is_false(post: LabeledPost, start: int, end: int) -> bool:
    """A mention that runs into ignored text may be right, unless it overlaps a labeled place."""
    labels = overlapping(post.labels, start, end)
    if places := [(x.start, x.end) for x in labels if not x.ignore]:
        return (start, end) not in places
    return not labels
