// The rankings of places, areas and unlinked names. A list is one stop for Tab; arrows move inside it.

const LISTED_AT_FIRST = 40;
const LEVEL_NOUNS = [
  ["country", "countries"],
  ["state or province", "states or provinces"],
  ["county or district", "counties or districts"],
];

let listed = LISTED_AT_FIRST;

/** Makes the arrows, Home and End move among these buttons, only one of which Tab reaches. */
function roveFocus(holder, selector, onMove = () => {}) {
  const all = () => [...holder.querySelectorAll(selector)];
  holder.addEventListener("focusin", ({ target }) => {
    if (target.matches(selector)) all().forEach((each) => (each.tabIndex = each === target ? 0 : -1));
  });
  holder.addEventListener("keydown", (event) => {
    const moves = {
      ArrowDown: 1,
      ArrowRight: 1,
      ArrowUp: -1,
      ArrowLeft: -1,
      PageDown: 10,
      PageUp: -10,
      End: Infinity,
      Home: -Infinity,
    };
    if (!(event.key in moves) || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    const buttons = all();
    const next =
      buttons[Math.max(0, Math.min(buttons.length - 1, buttons.indexOf(event.target) + moves[event.key]))];
    next.focus();
    onMove(next, event);
  });
}

function placeRanking({ selection, chosen }) {
  const { places, counts, found } = selection;
  const byName = (match) => places.filter((place) => found[place.at] === match);
  return {
    items: state.search ? [...byName(BY_NAME), ...byName(BY_AREA)] : places,
    counts,
    noun: ["place"],
    current: chosen,
    details: (place) => [...detailsOf(place), ...matchingWording(place)],
    pick(place) {
      choose(place);
      mapView.reveal(place);
      revealOnPhone();
    },
  };
}

/** The words by which a search found it, if its name does not show that. */
function matchingWording(place) {
  const words = shown.selection.found[place.at] === BY_NAME && wordingFound(place, state.search);
  return words ? [" · written as ", isolated(words)] : [];
}

function areaRanking({ selection }) {
  // Unless the reader says, the widest level that has something to compare.
  const varies = (level) => {
    const first = selection.places.find((place) => place.areas[level])?.areas[level];
    return selection.places.some((place) => place.areas[level] && place.areas[level] !== first);
  };
  const level = state.level
    ? Number(state.level)
    : ([0, 1, 2].find(varies) ?? data.areas.get(state.area)?.level ?? 0);
  const { ranked, counts, places, elsewhere } = areaCounts(selection, level);
  byId("level").value = level;
  return {
    items: ranked,
    counts,
    noun: LEVEL_NOUNS[level],
    remark: elsewhere
      ? `Also ${counted(elsewhere, "post")} with a place that has no ${LEVEL_NOUNS[level][0]}.`
      : "",
    current: data.areas.get(state.area),
    details: (area) => joined([...holdersOf(area), counted(places[area.at], "place")], ", "),
    pick: (area) => filterByArea(area.key === state.area ? "" : area.key),
  };
}

function unlinkedRanking({ selection, chosen }) {
  return {
    items: selection.unlinked,
    counts: selection.counts,
    noun: ["name"],
    remark: placeFilter(state)
      ? "They are in posts with a place that passes the filters."
      : "They are linked to no row, and so have no pin.",
    current: chosen,
    details: () => [],
    pick: choose,
  };
}

function showRanking() {
  const tab = state.tab || "places";
  for (const button of document.querySelectorAll("[role=tab]")) {
    button.ariaSelected = String(button.dataset.tab === tab);
    button.tabIndex = button.dataset.tab === tab ? 0 : -1;
  }
  for (const id of ["ranking", "places"]) byId(id).setAttribute("aria-labelledby", `tab-${tab}`);
  byId("level-label").hidden = tab !== "areas";
  const ranking = { places: placeRanking, areas: areaRanking, unlinked: unlinkedRanking }[tab](shown);
  const { items, counts, noun, remark = "", current } = ranking;
  const top = items.reduce((most, item) => Math.max(most, counts[item.at]), 0);
  const rows = items.slice(0, listed);
  if (current && !rows.includes(current) && items.includes(current)) rows.push(current);
  const buttons = rows.map((item) => rankingButton(item, ranking, top));
  if (items.length > listed)
    buttons.push(element("button", { className: "show-more", tabIndex: -1, onclick: listMore }, "Show more"));

  const list = byId("places");
  const hadFocus = list.contains(document.activeElement);
  list.replaceChildren(...buttons.map((button) => element("li", {}, button)));
  const stop = buttons[Math.max(0, rows.indexOf(current))];
  if (stop) stop.tabIndex = 0;
  if (hadFocus) stop?.focus({ preventScroll: true });
  if (rows.includes(current)) scrollWithin(list, stop);
  const part = rows.length < items.length ? `Top ${number(listed)} of ` : "";
  byId("more").textContent =
    `${part}${counted(items.length, ...noun)}${items.length ? `, by posts. ${remark}` : "."}`;
}

function rankingButton(item, { counts, current, details, pick }, top) {
  const estimate = data.samplingStep > 1 ? "≈ " : "";
  const button = element(
    "button",
    { onclick: () => pick(item), ariaCurrent: String(item === current), tabIndex: -1 },
    element("span", {}, isolated(item.name), " ", element("small", {}, ...details(item))),
    element("b", {}, estimate + number(counts[item.at])),
  );
  button.style.setProperty("--share", `${(100 * counts[item.at]) / top}%`);
  return button;
}

function listMore() {
  const next = listed;
  listed += Math.min(listed, 1000);
  showRanking();
  byId("places").querySelectorAll("button")[next]?.focus();
}

/** Unlike `scrollIntoView`, this leaves the page itself where it is. */
function scrollWithin(list, item) {
  const [outer, inner] = [list.getBoundingClientRect(), item.getBoundingClientRect()];
  list.scrollTop += Math.min(0, inner.top - outer.top) + Math.max(0, inner.bottom - outer.bottom);
}

/** There the posts slide over the lower half of the screen, so the map goes to the upper. */
function revealOnPhone() {
  if (getComputedStyle(byId("behind")).position === "fixed") byId("map").scrollIntoView();
}
