// Draws the review's state. It changes nothing, and sends nothing.

const map = createMap({ route: "basemap" });
const pins = L.layerGroup().addTo(map);
const PIN_PIXELS = 24;
const VENUE_KM = 0.5;
const WALK_BUTTONS = { chosen: "chosen", sample: "sample", unmarked: "unmarked", found: "find" };

const buttonFor = (action) => document.querySelector(`[data-action="${action}"]`);
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const quoted = (name) => ["“", isolated(name), "”"];
const shortName = (link) =>
  link ? joined([...new Set([link.name, link.address, link.admin1, link.country_name])], ", ") : ["no pin"];

/** Which part of the page is in use: it decides what each key does. */
function stateOf({ view, editor }) {
  if (!view) return "loading";
  if (editor) return "span";
  if (view.offer) return "offer";
  if (!view.question) return "end";
  return view.question.span ? "mention" : "post";
}

function draw(review) {
  const state = stateOf(review);
  const { view, editor } = review;
  for (const part of document.querySelectorAll("[data-state]")) {
    part.hidden = !part.dataset.state.split(" ").includes(state);
  }
  for (const [mode, action] of Object.entries(WALK_BUTTONS)) {
    buttonFor(action).ariaPressed = view.walk.mode === mode;
  }
  drawStanding(view);
  drawPost(view.question, editor?.span ?? view.question?.span);
  drawKeys(review, state);
  byId("where").textContent = whereabouts(view);
  byId("ask").replaceChildren(...questionWords(review, state));
  if (state === "mention") drawUses(view.question, review.isOnlyThis);
  if (state === "offer") {
    byId("warnings").replaceChildren(...view.offer.warnings.map((x) => element("li", {}, x)));
    drawExamples("changes", view.offer.examples);
  }
}

function whereabouts({ walk, found, question }) {
  const way = {
    chosen: "Frequent and unsure names come first.",
    sample: "Drawn at random from all mentions. Judge the model’s own answer; a skip widens the interval.",
    unmarked: "Posts in which the model found no place.",
    found: walk.words
      ? `${Math.min(walk.position + 1, found)} of ${found?.toLocaleString("en")} found.`
      : "Every mention that is left, in the order of the posts.",
  }[walk.mode];
  return question?.copies > 1 ? `${way} This post stands for ${question.copies.toLocaleString("en")} copies.` : way;
}

function questionWords({ view, editor }, state) {
  const { question, walk } = view;
  if (state === "span") {
    return ["Which words are the name? Now ", ...quoted(byId("post").querySelector(".asked").textContent)];
  }
  if (state === "offer") {
    return ["Cover every use of ", ...quoted(question.name), `? That changes ${view.offer.changes}.`];
  }
  if (state === "post") return [`Does this post name ${question.marks.length ? "another" : "a"} place?`];
  if (state === "end") {
    if (walk.words) return [view.found ? "That was the last with " : "No post has ", ...quoted(walk.words), "."];
    return [{
      chosen: "No name is left to ask about. Press p to look for missed places, or r for a sample.",
      sample: "The sample has no mention left.",
      unmarked: "No post without a place is left.",
      found: "No mention is left.",
    }[walk.mode]];
  }
  const proposed = question.choices.find((x) => x.id === question.proposed);
  const sure = question.confidence ? `confidence ${question.confidence.toFixed(2)}` : "";
  const words = proposed
    ? ["Is ", ...quoted(question.name), " ", ...placeLabel(proposed), "? "]
    : [...quoted(question.name), ` has no pin. ${question.choices.length ? "Is it one of the rows below" : "Is it a place"}? `];
  return [...words, element("small", {}, question.is_ruled ? "a rule covers this name" : sure)];
}

function drawKeys({ view, editor, isAside }, state) {
  const { question } = view;
  const label = (action, text) => (buttonFor(action).lastElementChild.textContent = text);
  const show = (isShown, ...actions) => actions.forEach((x) => (buttonFor(x).hidden = !isShown));
  const isNewSpan = state === "mention" && !isSameSpan(question.span, question.was);
  show(state === "mention", "noPlace", "unlisted", "search", "fix", "everyUse");
  show(state !== "end" && !isNewSpan, "add", "skip");
  show(state === "mention" && !isNewSpan, "noOther");
  show(!isNewSpan && question?.marks.some((x) => !isSameSpan(x.span, question.span)), "previous", "next");
  show(isAside, "back");
  show(state !== "end" || view.walk.mode === "chosen", "accept");
  const none = question?.marks.length ? "No other place" : "No place in it";
  const right = question?.proposed ? "Right" : "A place with no row";
  label("accept", { post: none, end: "Go through their other uses" }[state] ?? right);
  label("everyUse", question?.proposed ? "Right in every use" : "No row in any use");
  label("unit", editor?.byCharacter ? "By word" : "By character");
}

/** Gives the text between two offsets, with "&" for "&amp;". */
function shownParts({ text, escapes }) {
  const characters = [...text];
  return (start, end) => {
    const parts = [];
    for (const [from, to, plain] of escapes.filter((x) => start <= x[0] && x[1] <= end)) {
      const escape = element("span", {}, plain);
      escape.dataset.source = characters.slice(from, to).join("");
      parts.push(characters.slice(start, from).join(""), escape);
      start = to;
    }
    return [...parts, characters.slice(start, end).join("")];
  };
}

function drawPost(question, asked) {
  if (!question) return byId("post").replaceChildren();
  const shown = shownParts(question);
  const others = question.marks.filter((mark) => !asked || !overlaps(mark.span, asked));
  const marks = asked ? [...others, { span: asked, state: "asked" }] : others;
  const titles = { open: "Not yet judged", answered: "Answered: a place", wrong: "Answered: no place", asked: "" };
  const pieces = [];
  let at = 0;
  for (const { span, state } of marks.sort((a, b) => a.span[0] - b.span[0])) {
    const mark = element("mark", { className: state, title: titles[state] }, ...shown(...span));
    mark.dataset.span = JSON.stringify(span);
    pieces.push(...shown(at, span[0]), mark);
    at = span[1];
  }
  const post = postElement({}, ...pieces, ...shown(at, Infinity));
  byId("post").replaceChildren(post);
  post.scrollTop = (post.querySelector(".asked")?.offsetTop ?? 0) - post.clientHeight / 2;
}

function drawUses({ uses, name, span, was }, isOnlyThis) {
  const count = `${uses.is_estimate ? "about " : ""}${uses.count.toLocaleString("en")} found`;
  const answer = isSameSpan(span, was) ? "A correction" : "The answer";
  byId("scope-words").replaceChildren(
    `${answer} covers ${isOnlyThis ? "only this" : "every"} use of `, ...quoted(name), ` (${count}).`,
  );
  buttonFor("onlyThis").ariaPressed = isOnlyThis;
  const kind = ({ link }) => (link && uses.linked_rows > 1 ? ` (${link.kind})` : "");
  const rows = uses.rows.flatMap((row) => ["; ", `${row.count.toLocaleString("en")} to `, ...shortName(row.link), kind(row)]);
  const lead = uses.linked_rows > 1 ? "Careful, they now go to several rows: " : "They now go: ";
  byId("rows").replaceChildren(...(uses.rows.length > 1 ? [lead, ...rows.slice(1), "."] : []));
  byId("rows").className = uses.linked_rows > 1 ? "several" : "";
  drawExamples("examples", uses.examples);
}

function drawExamples(id, examples) {
  byId(id).replaceChildren(...examples.map(({ parts: [before, name, after], link, is_added }) => element(
    "li", {}, postElement({}, before, element("mark", {}, name), after),
    element("small", {}, "now: ", ...(is_added ? ["not found"] : shortName(link))),
  )));
}

function drawStanding({ standing, commands }) {
  byId("counts").textContent = standing.counts;
  byId("precision").textContent = standing.precision ?? "Press r to draw one. The chosen answers do not tell it.";
  byId("earlier").replaceChildren(
    ...standing.earlier.map((words) => element("li", {}, `Earlier, with another model, seed or input: ${words}`)),
  );
  byId("link-command").textContent = commands.link;
  byId("training").textContent = standing.needs_training
    ? `That leaves ${counted(standing.needs_training, "correction")} of one use only. For those, train first.`
    : "For corrections of one use only (none so far), train first.";
  byId("training").append(" That also reaches similar uses, and shows which.");
  byId("train-commands").textContent = `${commands.train}\n${commands.link_trained}`;
}

function drawChoices(question, onChoose) {
  const choices = question?.choices ?? [];
  byId("choices").replaceChildren(...choices.map((place, at) => {
    const details = element("small", {}, ...placeDetails(place));
    const isVague = place.radius_km < VENUE_KM && !place.address && place.district;
    if (isVague && !details.textContent.includes(place.district)) details.prepend("near ", isolated(place.district), ", ");
    const button = element(
      "button", { type: "button", onclick: (event) => onChoose(place, event) },
      element("kbd", {}, `${at + 1}`), " ", isolated(place.name), " ", details,
    );
    button.ariaCurrent = place.id === question.proposed;
    return element("li", {}, button);
  }));
  drawPins(choices, question?.proposed, onChoose);
  byId("spoken").textContent = byId("post").textContent.slice(0, 500);
}

/** Numbered as in the list, unless they are a search's, which has no numbers. */
function drawPins(places, proposed, onChoose, areNumbered = true) {
  pins.clearLayers();
  places.forEach((place, at) => {
    const icon = L.divIcon({
      className: place.id === proposed ? "pin proposed" : "pin",
      html: areNumbered ? `${at + 1}` : "",
      iconSize: [PIN_PIXELS, PIN_PIXELS],
    });
    const zIndexOffset = place.id === proposed ? 1000 : -10 * at;
    L.marker([place.lat, place.lon], { icon, zIndexOffset, keyboard: false })
      .bindTooltip(() => element("span", {}, ...placeLabel(place)))
      .on("click", (event) => onChoose(place, event.originalEvent))
      .addTo(pins);
  });
  map.invalidateSize({ animate: false }); // the results below it may have grown
  fitPins(places);
}

let fitted = [];
map.on("resize", () => fitPins(fitted));

function fitPins(places) {
  fitted = places;
  if (places.length) showPlaces(map, places, { padding: [PIN_PIXELS / 2, PIN_PIXELS / 2] });
  else map.setView([20, 0], 1, { animate: false });
}
