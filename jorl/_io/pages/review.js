// The review's state, and the actions that change it. The server holds all that is saved.

const PATIENCE_MS = 60000;
const CONFLICT = 409;

const review = { view: null, editor: null, isOnlyThis: false, isAside: false, isBusy: false, undosWaiting: 0 };

async function exchange(request) {
  const options = { method: "POST", body: JSON.stringify(request), signal: AbortSignal.timeout(PATIENCE_MS) };
  const reply = await fetch("review", options).catch(() => null);
  if (!reply) {
    return { error: "jorl review does not answer, so that was not taken. Start it again; what was saved is safe." };
  }
  const body = await reply.json().catch(() => ({ error: "jorl review failed at that; its terminal says why." }));
  return { ...body, isStale: reply.status === CONFLICT };
}

/** One request at a time. Until its answer is drawn, review_keys.js refuses keys aloud. */
async function send(request, said) {
  review.isBusy = true;
  byId("work").ariaBusy = true;
  const walk = review.view?.walk ?? walkInAddress();
  const reply = await exchange({ walk, ...request });
  const view = reply.isStale ? await exchange({ action: "show", walk }) : reply;
  byId("problem").textContent = reply.error ?? "";
  byId("said").textContent = reply.error ? "" : (said ?? view.said);
  if (!view.error) {
    const isAside = !reply.error && request.action === "show" && Boolean(request.post);
    Object.assign(review, { view, editor: null, isOnlyThis: false, isAside });
    history.replaceState(null, "", `#${new URLSearchParams(view.walk)}`);
    tellApart(view.question?.choices ?? []);
    draw(review);
    closeBoxes();
    byId("post").scrollIntoView({ block: "nearest" });
  }
  review.isBusy = false;
  byId("work").ariaBusy = false;
  if (reply.error) review.undosWaiting = 0;
  if (review.undosWaiting) {
    review.undosWaiting -= 1;
    actions.undo();
  }
}

function walkInAddress() {
  const { mode, words = "", position } = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  return Object.hasOwn(WALK_BUTTONS, mode) ? { mode, words, position: Math.max(0, parseInt(position) || 0) } : {};
}

/** The focus leaves any button, or Enter would press it again for the next mention. */
function closeBoxes() {
  rowSearch.close();
  byId("searching").hidden = byId("finding").hidden = true;
  byId("row-search").value = byId("span-words").value = "";
  drawChoices(review.view.question, choose);
  byId("work").focus({ preventScroll: true });
}

function about({ post, seen, was, span }) {
  return { post, seen, was, span };
}

function answer(action, id, scope) {
  const { question } = review.view;
  const isAccepted = action === "place" && id === question.proposed && isSameSpan(question.span, question.was);
  review.answer = { action, id, ...about(question) };
  send({ ...review.answer, scope: scope ?? (isAccepted || review.isOnlyThis ? "one" : "safe") });
}

function choose(place, event) {
  if (stateOf(review) === "mention" && isTaken(event)) answer("place", place.id);
}

const walkTo = (mode, words = "") => send({ action: "show", walk: { mode, words, position: 0 } });
const showSpan = (was, span) => send({ action: "show", post: review.view.question.post, was, span });
const direction = () => (byId("post").firstChild.dir === "rtl" ? -1 : 1);

function showNeighbour(step) {
  const { marks, span } = review.view.question;
  const at = marks.findIndex((mark) => span && overlaps(mark.span, span));
  const { span: next } = marks.at(at < 0 ? Math.min(step, 0) : (at + step) % marks.length);
  showSpan(next, next);
}

function startEditor(was, span) {
  closeBoxes();
  const editor = new SpanEditor(review.view.question, was, span);
  if (editor.span) review.editor = editor;
  draw(review);
}

function edit(change) {
  change(review.editor);
  draw(review);
}

function openBox(box, input) {
  byId(box).hidden = false;
  byId(input).focus();
  byId(input).select();
}

const actions = {
  chosen: () => walkTo("chosen"),
  sample: () => walkTo(review.view?.walk.mode === "sample" ? "chosen" : "sample"),
  unmarked: () => walkTo(review.view?.walk.mode === "unmarked" ? "chosen" : "unmarked"),
  find: () => openBox("finding", "words"),
  undo: () => send({ action: "undo", step: review.view?.last_step }),

  accept() {
    const { question } = review.view;
    if (!question) walkTo("found");
    else if (question.span) answer("place", question.proposed);
    else actions.noOther();
  },
  everyUse: () => answer("place", review.view.question.proposed, "ask"),
  noPlace: () => answer("no_place", null),
  unlisted: () => answer("place", null),
  search: () => openBox("searching", "row-search"),
  skip: () => send({ action: "skip", ...about(review.view.question) }),
  noOther: () => send({ action: "no_other_place", ...about(review.view.question) }),
  onlyThis() {
    review.isOnlyThis = !review.isOnlyThis;
    draw(review);
  },
  previous: () => showNeighbour(-direction()),
  next: () => showNeighbour(direction()),
  back: () => send({ action: "show" }),

  fix: () => startEditor(review.view.question.was, review.view.question.span),
  add: () => startEditor(null, null),
  spanLeft: () => edit((x) => x.move(-direction())),
  spanRight: () => edit((x) => x.move(direction())),
  endLeft: () => edit((x) => x.moveEnd(-direction())),
  endRight: () => edit((x) => x.moveEnd(direction())),
  startEarlier: () => edit((x) => x.moveStart(-1)),
  startLater: () => edit((x) => x.moveStart(1)),
  unit: () => edit((x) => x.switchUnit()),
  spanType: () => byId("span-words").focus(),
  spanDone: () => showSpan(review.editor.was, review.editor.span),
  spanCancel() {
    review.editor = null;
    closeBoxes();
    draw(review);
  },

  widen: () => send({ ...review.answer, scope: "every", step: review.view.offer.step }),
  keep: () => send({ action: "show", walk: review.view.offer.walk }, review.view.offer.kept),
};

let searched = [];
const rowSearch = placeSearch(byId("row-search"), {
  route: "places",
  near: () => review.view.question?.near,
  onChoose: (place) => choose(place),
  onList: (places) => (searched = places),
  onActive: (place) => drawPins(searched, place.id, choose, false),
});
