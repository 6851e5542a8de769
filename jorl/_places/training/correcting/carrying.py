"""How far judgements carry: from their own posts to the name's other uses.

In its own post a judgement always holds. In a wider context it is the smallest bonus that gives the
judged uses a clear margin, up to a limit that grows with the labels that agree. So one label
settles a name that the weights were unsure of, and it takes several to move one that they know.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from math import inf, sqrt

from jorl._kernel.core import CASES, NO_SITE, Context, Setting, use_key
from jorl._places.corrections import Corrections
from jorl._places.training.correcting.judgements import Judgement, LabeledUse

DECISIVE = 5000.0  # more than any weights give a span or a link

_PLACE_MARGIN = 60.0
_RARE_NAME_MARGIN = 160.0  # once corrected: the weights know little of it, in any wording
_LINK_MARGIN = 40.0
# The most that one label may add; n labels may add √n times as much. Tuned on `idrisi.train` and
# `lgl.dev`. The weights know everyday words and famous names well, and much rests on those.
_RARE_PLACE_LIMIT = 450.0
_RARE_WORD_LIMIT = 200.0  # for no place, and for one word with no row: it may name much else
_KNOWN_NAME_LIMIT = 130.0
_LINK_LIMIT = 100.0
_SCALES = {Context.SAME_WINDOW: 4, Context.SAME_WORD_AFTER: 2, Context.SAME_WORD_BEFORE: 2}
# However many labels there are. A famous place's initials are often left unlabeled by convention
# ("US troops"), and their margins are small everywhere. A rule can say that they are never a place.
_MOST_AGAINST_INITIALS = 60.0
_SURE_LINK_MARGIN = 60.0  # a famous name with more keeps its row against a single label
_CAPITALS = 2  # a case
_LEAST_MAJORITY = 2  # times the votes against it

# For each context's kind and key, the judgements that bear on it, with the weights of their votes.
_Votes = list[tuple[Judgement, float]]
_Ballots = dict[tuple[Context, int], _Votes]


def in_own_posts(judgements: Iterable[Judgement]) -> Corrections:
    """Corrections that hold in the judged posts alone. Of two for one use, the later holds."""
    names, places, links = {}, {}, {}
    for use, is_place, site, *_ in judgements:
        names[use.name] = use.name, use.first_word, use.tokens
        for key in use.contexts[: Context.SAME_WINDOW]:
            places[key] = key, DECISIVE if is_place else -DECISIVE, use.ends_with_token
            if site is not None:
                links[key] = key, site, DECISIVE, 2 * DECISIVE, False
    return Corrections(list(names.values()), list(places.values()), list(links.values()))


def carried_over(judgements: Sequence[Judgement]) -> Corrections:
    """Corrections that also hold where other posts use the names in the same way."""
    own = in_own_posts(judgements)
    places: _Ballots = defaultdict(list)
    links: _Ballots = defaultdict(list)
    for judgement in _without_copies(judgements):
        use = judgement.use
        for context in _wordings(use):
            places[context, use.contexts[context]].append((judgement, 1))
            if judgement.site is not None:
                links[context, use.contexts[context]].append((judgement, 1))
        if not judgement.is_fragment:
            for key, weight in _like_uses(judgement):
                places[Context.SAME_USE, key].append((judgement, weight))
        if judgement.site is not None and not use.is_settled:
            links[Context.SAME_NAME, use.contexts[Context.SAME_NAME]].append((judgement, 1))
    return Corrections(
        own.names,
        [*own.places, *(_place_entry(*ballot, votes) for ballot, votes in places.items())],
        [*own.links, *(_link_entry(*ballot, votes) for ballot, votes in links.items())],
    )


def _without_copies(judgements: Sequence[Judgement]) -> Iterable[Judgement]:
    """Reposts of one sentence have one vote."""
    return {
        (x.use.contexts[Context.SAME_WINDOW], x.is_place, x.site): x for x in judgements
    }.values()


def _wordings(use: LabeledUse) -> Iterator[Context]:
    if use.has_content_in_window:
        yield Context.SAME_WINDOW
    if use.precedes_content_word:
        yield Context.SAME_WORD_AFTER
    if use.follows_content_word:
        yield Context.SAME_WORD_BEFORE


def _like_uses(judgement: Judgement) -> Iterator[tuple[int, float]]:
    """A place is one where it looks more like one too; what is none, where it looks less so.

    So "Jordan scored" says nothing of "in Jordan", nor "turkey" of "Turkey".
    """
    use = judgement.use
    if judgement.is_place:
        cases = range(use.case, CASES)
        settings = dict.fromkeys(range(use.setting, len(Setting)), 1.0)
        settings.setdefault(Setting.ALONE, 0.5)
    else:
        cases, settings = range(use.case + 1), dict.fromkeys(range(use.setting + 1), 1.0)
    for case in cases:
        for setting, weight in settings.items():
            yield use_key(use.name, case, setting), weight


def _place_entry(context: Context, key: int, votes: _Votes) -> tuple[int, float, bool]:
    """With a bonus of 0, it keeps those of wider contexts away."""
    winners, lead = _majority(votes, [x.is_place for x, _ in votes])
    is_place = winners[0].is_place
    if not is_place and lead <= 1 and not all(_carries_alone(context, x) for x in winners):
        return key, 0.0, False
    is_known = any(x.use.is_famous or x.use.is_everyday for x in winners)
    limit = _scaled(_KNOWN_NAME_LIMIT if is_known else _rare_name_limit(winners), context, lead)
    is_initials = any(x.use.is_famous and x.use.case == _CAPITALS for x in winners)
    if context == Context.SAME_USE and not is_place and is_initials:
        limit = min(limit, _MOST_AGAINST_INITIALS)
    # A use that the limit could not put right is an exception, and asks nothing of the others.
    least = min((x.place_margin for x in winners if x.place_margin > -limit), default=inf)
    margin = _PLACE_MARGIN
    if least <= 0:
        margin = max(_PLACE_MARGIN * sqrt(lead), 0 if is_known else _RARE_NAME_MARGIN)
    bonus = min(limit, max(0.0, margin - least))
    return key, bonus if is_place else -bonus, False


def _rare_name_limit(winners: Sequence[Judgement]) -> float:
    is_specific = any(x.use.tokens > 1 or x.site not in (None, NO_SITE) for x in winners)
    return _RARE_PLACE_LIMIT if winners[0].is_place and is_specific else _RARE_WORD_LIMIT


def _carries_alone(context: Context, refusal: Judgement) -> bool:
    """One "no place" against a famous name may be an exception, and many pins rest on such a name.

    It holds for the same sentence, and beside a rare word: "Paris Hilton", not "Boston Marathon".
    """
    use = refusal.use
    if context == Context.SAME_WINDOW or not (use.is_famous or refusal.overlaps_famous_name):
        return True
    if refusal.overlaps_famous_name:
        return False
    is_rare = {
        Context.SAME_WORD_BEFORE: use.follows_rare_word,
        Context.SAME_WORD_AFTER: use.precedes_rare_word,
    }
    return refusal.is_fragment or is_rare.get(context, False)


def _link_entry(context: Context, key: int, votes: _Votes) -> tuple[int, int, float, float, bool]:
    winners, lead = _majority(votes, [x.site for x, _ in votes])
    is_needed = any(x.link_margin < _LINK_MARGIN for x in winners)
    if context == Context.SAME_NAME and lead <= 1:
        is_needed &= not any(
            x.use.is_famous and x.link_margin < -_SURE_LINK_MARGIN for x in winners
        )
    most_bonus = _scaled(_LINK_LIMIT, context, lead) if is_needed else 0.0
    # A label that overruled this very wording does so again.
    yields = not any(x.use.is_settled and x.link_margin < 0 for x in winners)
    return key, winners[0].site or 0, _LINK_MARGIN, most_bonus, yields


def _scaled(limit: float, context: Context, votes: float) -> float:
    return min(limit * _SCALES.get(context, 1) * sqrt(votes), DECISIVE / 4)


def _majority(votes: _Votes, answers: Sequence[int | None]) -> tuple[list[Judgement], float]:
    """The judgements with the commonest answer, and its lead in votes; 0 if that is not clear."""
    totals: dict[int | None, float] = defaultdict(float)
    for (_, weight), answer in zip(votes, answers, strict=True):
        totals[answer] += weight
    best = max(totals, key=totals.__getitem__)
    against = sum(totals.values()) - totals[best]
    winners = [x for (x, _), answer in zip(votes, answers, strict=True) if answer == best]
    return winners, totals[best] - against if totals[best] >= _LEAST_MAJORITY * against else 0.0
