"""A review: takes each request to the files, and answers with what the page shows next."""

from dataclasses import asdict, dataclass, replace
from typing import Any

from jorl._core.errors import JorlError
from jorl._core.evaluation import overlapping
from jorl._core.results import Mention
from jorl._places.rules.rule import UNLISTED, Rule, is_name, rule_key
from jorl._service.review.collection import Collection
from jorl._service.review.commands import Commands
from jorl._service.review.history import Draw, Step
from jorl._service.review.linking import Linking
from jorl._service.review.passages import Passage, Span, overlap, span_of
from jorl._service.review.questions import Json, Questions, examples, seen
from jorl._service.review.reach import Judged, Trial
from jorl._service.review.record import Record
from jorl._service.review.requests import Request
from jorl._service.review.standing import Standing, standing
from jorl._service.review.store import Store
from jorl._service.review.walks import Stop, Walk, Walks
from jorl._service.review.wording import counted, meaning

_NEEDS_TRAINING = " It covers this use only. Training makes it stick, and reaches similar uses."
_OVERRULED = " It covers this use only, so the rule for the name still overrules it."


class StaleError(JorlError):
    """The page shows something that another tab or program has changed."""


@dataclass(frozen=True)
class Session:
    collection: Collection
    store: Store
    linking: Linking
    walks: Walks
    questions: Questions
    commands: Commands

    def respond(self, request: Request) -> Json:
        actions = {
            "show": self._show,
            "place": self._answer,
            "no_place": self._answer,
            "skip": self._skip,
            "no_other_place": self._no_other_place,
            "undo": self._undo,
        }
        with self.store.opened():
            return actions[request.action](request)

    def standing(self) -> Standing:
        """Inside the store's `opened`."""
        return standing(self.store, self.linking, self.walks.sample(), self.collection.fingerprint)

    def _show(self, request: Request) -> Json:
        stop = self._stop(request) if request.post else None
        return self._view(request.walk, stop=stop, span=request.span)

    def _answer(self, request: Request) -> Json:
        stop, span = self._stop(request), request.span
        if span is None:
            raise JorlError("An answer needs a span.")
        link = self.questions.link_with_id(request.id) if request.id else None
        if request.id and link is None:
            raise StaleError(f"Not saved: the gazetteer has no row {request.id!r}.")
        passage, is_place = stop.passage, request.action == "place"
        name = passage.name_at(span)
        summary = f"“{name}” is {meaning(link, is_place)}."
        if request.step:
            step = self._last_step(request)
            step.summary = summary
        else:
            record = self._record(request, passage)
            if request.was and not (is_place and overlap(request.was, span)):
                record = record.with_no_place(request.was)
            if is_place:
                record = record.with_place(span, request.id, stop.draw is not None)
            else:
                record = record.with_no_place(span)
            step = self._add_step(summary, stop, record)
        found = self.linking.of_post(passage.post, self.store.rules.values())
        old = next(iter(overlapping(found, *span)), None)
        rule = Rule(name, (request.id or UNLISTED) if is_place else None)
        judged = Judged(passage, span, old, link)
        offer = self._cover(
            step, request, Trial(self.collection, self.store, self.linking, judged, rule)
        )
        walk = request.walk if offer else self._after(request.walk, stop)
        self.store.save()
        if offer:
            offer["walk"] = asdict(self._after(walk, stop))
            return self._view(walk, f"Saved: {summary}", stop, span) | {"offer": offer}
        return self._view(walk, f"Saved: {step.summary}")

    def _cover(self, step: Step, request: Request, trial: Trial) -> Json | None:
        """Makes a rule of the answer as its scope says, or returns what to ask the user first."""
        post, span = trial.judged.passage.post, trial.judged.span
        record = self.store.labels.get(step.post)
        found = self.linking.of_post(post, self.store.rules.values())
        is_correction = any(overlap(span, x) for x in record.errors(found)) if record else False
        is_ruled = rule_key(trial.rule.text) in self.store.rules
        alone = (_OVERRULED if is_ruled else _NEEDS_TRAINING) * is_correction
        if request.scope == "one" or (request.scope == "safe" and not is_correction):
            step.summary += alone
            return None
        if not (is_name(trial.rule.text) and trial.mends()):
            step.summary += f" No rule can say that.{alone}"
            return None
        reach = trial.reach()
        total = f"{'about ' * reach.is_estimate}{counted(reach.total(), 'other use')}"
        total = total if reach.total() else "no other use here"
        if request.scope == "ask" or (request.scope == "safe" and reach.warnings):
            return {
                "step": step.id,
                "changes": total,
                "warnings": reach.warnings,
                "examples": examples(reach.examples(), reach.added),
                "kept": f"Saved: {step.summary}{alone}",
            }
        step.rule = self.store.set_rule(trial.rule)
        step.summary += f" A rule now says so for every use, which changes {total}."
        return None

    def _skip(self, request: Request) -> Json:
        stop = self._stop(request)
        name = f"“{stop.passage.name_at(stop.span)}”" if stop.span else "a post"
        step = self._add_step(f"Skipped {name}.", stop, None)
        walk = self._after(request.walk, stop)
        self.store.save()
        return self._view(walk, step.summary)

    def _no_other_place(self, request: Request) -> Json:
        stop = self._stop(request)
        passage = stop.passage
        found = self.linking.of_post(passage.post, self.store.rules.values())
        # A mention that the page marks, or that a sample may draw, still needs its own answer.
        marked = list(dict.fromkeys(map(span_of, (*passage.mentions, *found))))
        record = self._record(request, passage).with_no_other_place(marked)
        step = self._add_step("The post has no other place.", replace(stop, draw=None), record)
        self.store.save()
        if stop.mention:
            return self._view(request.walk, f"Saved: {step.summary}", stop)
        return self._view(self._after(request.walk, stop), f"Saved: {step.summary}")

    def _undo(self, request: Request) -> Json:
        if not self.store.steps:
            return self._view(request.walk, "There is nothing to undo.")
        step = self._last_step(request)
        self.store.steps.pop()
        said = f"Undone: {step.summary}"
        if self.store.labels.line(step.post) == step.after:
            self.store.labels.set(step.post, step.before)
        elif not step.is_skip:
            said += " But its label stays, as the post's line was edited since."
        if step.rule:
            self.store.revert_rule(step.rule)
        self.store.save()
        walk, passage = request.walk, self.collection.by_key.get(step.post)
        if step.draw and step.draw.sample == self.collection.fingerprint:
            return self._view(Walk("sample"), said)
        if passage is None:
            return self._view(walk, said)
        if walk.position:
            earlier = replace(walk, position=walk.position - 1)
            walk = earlier if _is_at(self.walks.stop(earlier), passage, step.span) else walk
        return self._view(
            walk, said, self._stop_at(walk, passage, step.span) if step.span else None
        )

    def _last_step(self, request: Request) -> Step:
        if not self.store.steps or self.store.steps[-1].id != request.step:
            raise StaleError("Nothing was changed: another tab or review has answered since.")
        return self.store.steps[-1]

    def _record(self, request: Request, passage: Passage) -> Record:
        record = self.store.labels.get(passage.key)
        if seen(record) != request.seen:
            raise StaleError(
                "Not saved: another tab or program has just changed that post's labels."
            )
        return record or Record.unjudged(passage.post)

    def _add_step(self, summary: str, stop: Stop, record: Record | None) -> Step:
        """With no record, it is a skip."""
        key, labels = stop.passage.key, self.store.labels
        before = labels.line(key)
        step = Step(summary, key, stop.span, before, record.line if record else before, not record)
        if record:
            labels.set(key, record.line)
        self.store.steps.append(step)
        if stop.draw is not None:
            step.draw = Draw(self.collection.fingerprint, stop.draw)
            step.draw.precision = self.walks.sample().precision()
        return step

    def _stop(self, request: Request) -> Stop:
        if (passage := self.collection.by_key.get(request.post or "")) is None:
            raise StaleError("Not saved: that post is not among those now under review.")
        for start, end in filter(None, (request.was, request.span)):
            if not 0 <= start < end <= len(passage.post.text):
                raise JorlError("That span does not fit the post.")
        return self._stop_at(request.walk, passage, request.was)

    def _stop_at(self, walk: Walk, passage: Passage, span: Span | None) -> Stop:
        if (
            walk.mode == "sample"
            and (drawn := self.walks.stop(walk))
            and _is_at(drawn, passage, span)
        ):
            return drawn
        if span is None:
            return Stop(passage)
        found = (*self.linking.of_post(passage.post, self.store.rules.values()), *passage.mentions)
        added: Mention = Mention(*span, passage.post.text[slice(*span)], 0, None)
        return Stop(passage, next((x for x in found if span_of(x) == span), added))

    def _after(self, walk: Walk, stop: Stop) -> Walk:
        """Only a search counts its way: the other walks pass over what is answered."""
        if walk.words and _is_at(self.walks.stop(walk), stop.passage, stop.span):
            return replace(walk, position=walk.position + 1)
        return walk

    def _view(
        self, walk: Walk, said: str = "", stop: Stop | None = None, span: Span | None = None
    ) -> dict[str, Any]:
        stop, steps = stop or self.walks.stop(walk), self.store.steps
        return {
            "walk": asdict(walk),
            "found": len(self.walks.found(walk.words)) if walk.words else None,
            "question": self.questions.of(stop, span) if stop else None,
            "said": said,
            "last_step": steps[-1].id if steps else None,
            "standing": asdict(self.standing()),
            "commands": asdict(self.commands),
        }


def _is_at(stop: Stop | None, passage: Passage, span: Span | None) -> bool:
    return stop is not None and (stop.passage.key, stop.span) == (passage.key, span)
