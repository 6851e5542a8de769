// Opens the report, and shows the state: one selection, then every part of the page from it.

const data = await loadData().catch((error) => {
  byId("summary").textContent =
    "This report cannot be opened: the file is damaged, or the browser is older than 2023.";
  throw error;
});
const texts = await loadTexts(data.postCount);
const shown = { selection: null, unfiltered: null, chosen: null, posts: null, keys: {} };
const mapView = createMapView();

/** Whether these parts of the state differ from when this was last asked under this name. */
function hasChanged(name, keys) {
  const before = shown.keys[name];
  shown.keys[name] = JSON.stringify(keys.map((key) => state[key]));
  return before !== shown.keys[name];
}

function show() {
  shown.unfiltered ??= select(NO_FILTERS);
  if (hasChanged("selection", FILTERS)) shown.selection = isFiltered() ? select(state) : shown.unfiltered;
  const { selection } = shown;
  shown.chosen =
    (state.place
      ? placeWithKey(state.place)
      : state.name && data.senses.find(({ key }) => key === state.name)) || null;
  shown.posts = shown.chosen
    ? postsOf(selection, shown.chosen)
    : state.tab === "unlinked"
      ? selection.unplaced
      : selection.placed;
  if (hasChanged("ranking", [...FILTERS, "tab", "level"])) {
    listed = LISTED_AT_FIRST;
    byId("places").scrollTop = 0;
  }
  if (hasChanged("posts", [...FILTERS, "tab", "place", "name"])) {
    postsWanted = POSTS_AT_FIRST;
    byId("reading").scrollTop = 0;
  }
  showPosts();
  showSummary();
  showFilters();
  showDownload();
  showRanking();
  showTimeline();
  mapView.show();
}

function showAddress() {
  readState();
  show();
  mapView.restore();
}

byId("notes").append(...samplingNotes().map((note) => element("li", {}, note)));
fillOptions();
listenToControls();
showAddress();
listenToTimeline();
addEventListener("popstate", showAddress);
setTimeout(indexInTheBackground, 300); // once the posts are listed
window.map = mapView.map; // for the browser's console, and for tests
byId("page").ariaBusy = "false";
