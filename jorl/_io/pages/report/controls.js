// The header and the filters' controls. They show the state, and change nothing but the state.

const MOST_OPTIONS = [300, 150]; // countries, states

const option = (value, text) => element("option", { value }, text);

function showSummary() {
  const { placed, places } = shown.selection;
  const what = data.isOfLocations ? "with a location" : "with a place";
  const counts = [
    element("b", {}, capitalised(postCount(placed))),
    ` ${what} · `,
    element("b", {}, counted(places.length, "place")),
  ];
  const scope = isFiltered()
    ? ["Filtered from ", postCount(shown.unfiltered.placed), ": ", ...joined(filterPhrases(), ", ")]
    : ["No filter"];
  const rarer = data.mentionsLeftOut
    ? ` Not counted: ${counted(data.mentionsLeftOut, "mention")} of rarer places.`
    : "";
  byId("summary").replaceChildren(
    ...counts,
    " ",
    element("small", {}, ...scope, `. ${counted(data.read, "post")} read.${rarer}`),
  );
}

function showFilters() {
  byId("search").value = state.search;
  byId("confidence").value = Number(state.confidence);
  byId("threshold").textContent = Number(state.confidence).toFixed(2);
  byId("clear").disabled = !isFiltered();
  showOptions(byId("kind"), state.kind, state.kind);
  const area = data.areas.get(state.area);
  const areaName = [state.box && "The box on the map", area ? areaText(area) : state.area]
    .filter(Boolean)
    .join(", ");
  showOptions(byId("area"), state.box ? "box" : state.area, areaName);
}

/** Selects the value, with an option of its own if it is none of the usual ones. */
function showOptions(select, value, text) {
  select.querySelector(".extra")?.remove();
  if (![...select.options].some((each) => each.value === value))
    select.add(Object.assign(option(value, text), { className: "extra" }), 1);
  select.value = value;
}

function fillOptions() {
  const { compare } = new Intl.Collator("en");
  const kinds = [...new Set(data.places.map((place) => place.kind))].sort(compare);
  byId("kind").replaceChildren(option("", "All kinds"), ...kinds.map((kind) => option(kind, kind)));
  // The ranking of areas has the counties, and the rarer states, which would make the menu slow.
  const groups = ["Countries", "Top states and provinces"].map((label, level) => {
    const areas = [...data.areas.values()]
      .filter((area) => area.level === level)
      .slice(0, MOST_OPTIONS[level])
      .map((area) => [area.key, areaText(area)]);
    return element(
      "optgroup",
      { label },
      ...areas.sort((a, b) => compare(a[1], b[1])).map((area) => option(...area)),
    );
  });
  byId("area").replaceChildren(option("", "Everywhere"), ...groups.filter((group) => group.children.length));
}

function filterByArea(area) {
  change({ area, box: "" });
  mapView.fit();
}

function clearFilters() {
  const hadArea = state.area;
  change(NO_FILTERS);
  if (hadArea) mapView.fit();
  byId("reading").focus({ preventScroll: true }); // the button is gone, or disabled
}

/** Filters, and moves the map only if its top place would be out of sight. */
function filterAndFollow(changes, gesture) {
  change(changes, gesture);
  const [top] = shown.selection.places;
  if (top && !state.box && !mapView.isInView(top)) mapView.fit();
}

function unchoose() {
  choose(null);
  byId("places").querySelector("[tabindex='0']")?.focus({ preventScroll: true });
}

function listenToControls() {
  const on = (id, type, listener) => byId(id).addEventListener(type, listener);
  on("search", "input", ({ target }) => filterAndFollow({ search: target.value }, "search"));
  on(
    "search",
    "keydown",
    ({ key }) => key === "ArrowDown" && byId("places").querySelector("button")?.focus(),
  );
  on(
    "search",
    "keydown",
    ({ key, isComposing }) =>
      key === "Enter" && !isComposing && byId("places").querySelector("button")?.click(),
  );
  on("confidence", "input", ({ target }) =>
    change({ confidence: Number(target.value) ? target.value : "" }, "confidence"),
  );
  for (const id of ["search", "confidence"]) on(id, "blur", () => (lastGesture = null));
  on("confidence", "pointerdown", () => (lastGesture = null));
  on("area", "change", ({ target }) => filterByArea(target.value));
  on("kind", "change", ({ target }) => filterAndFollow({ kind: target.value }));
  on("level", "change", ({ target }) => change({ level: target.value }));
  on("nearby", "change", ({ target }) => choose(data.places[target.value]));
  on("clear", "click", clearFilters);
  on("unchoose", "click", unchoose);
  on("behind", "keydown", ({ key }) => key === "Escape" && shown.chosen && unchoose());
  on("more-posts", "click", () => {
    postsWanted *= 4;
    showPosts();
    byId("reading").focus({ preventScroll: true });
  });
  on("to-notes", "click", () => byId("left-out").focus());
  on("download", "click", ({ target }) => target.dataset.table && download(target.dataset));
  on("download", "keydown", ({ key }) => {
    if (key !== "Escape") return;
    byId("download").open = false;
    byId("download").firstElementChild.focus();
  });
  addEventListener(
    "pointerdown",
    ({ target }) => byId("download").contains(target) || (byId("download").open = false),
  );

  const tabs = document.querySelector("[role=tablist]");
  const openTab = ({ dataset: { tab } }) => tab && change({ tab: tab === "places" ? "" : tab });
  tabs.addEventListener("click", ({ target }) => openTab(target));
  roveFocus(tabs, "button", openTab);
  roveFocus(byId("places"), "button");
}
