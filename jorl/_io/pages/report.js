"use strict";

const LISTED_PLACES = 200;
const MOST_BARS = 100;
const DAY = 86400;
const STEPS = [
  [1, "second"], [10, "10 seconds"], [60, "minute"], [600, "10 minutes"], [3600, "hour"],
  [DAY / 4, "6 hours"], [DAY, "day"], [7 * DAY, "week"], [30 * DAY, "30 days"],
  [360 * DAY, "360 days"], [36000 * DAY, "century"],
];

const report = JSON.parse(byId("report").textContent);
const map = createMap();
const markers = L.layerGroup().addTo(map);
const number = (count) => count.toLocaleString("en");
const leastLevel = () => Number(byId("confidence").value);
let ranked = [];
let chosen = null;

function applyFilter() {
  const least = leastLevel();
  byId("threshold").textContent = (least / report.levels).toFixed(2);
  for (const place of report.places) {
    place.count = place.counts.reduce((sum, [level, count]) => sum + (level >= least) * count, 0);
  }
  ranked = report.places.filter((place) => place.count).sort((a, b) => b.count - a.count);
  drawMarkers();
  listPlaces();
  listPosts();
  drawTimeline();
}

/** The largest first, so that the small ones lie on top and can be clicked. */
function drawMarkers() {
  markers.clearLayers();
  const top = Math.max(10, ranked[0]?.count ?? 0);
  for (const place of ranked) {
    const radius = Math.max(1.5, 26 * Math.sqrt(place.count / top));
    place.marker = placeMarker(place, radius, place === chosen ? CHOSEN : ACCENT);
    place.marker.setStyle({ opacity: Math.min(1, radius / 5) });
    place.marker.on("click", () => choose(place)).addTo(markers);
  }
}

function listPlaces() {
  const wanted = byId("search").value.trim().toLowerCase();
  const names = (place) => [place.name, place.admin2, place.admin1, place.country_name];
  const found = ranked.filter((place) => names(place).some((x) => x?.toLowerCase().includes(wanted)));
  const items = found.slice(0, LISTED_PLACES).map((place) => {
    const onclick = () => {
      choose(place);
      map.setView([place.lat, place.lon], Math.max(map.getZoom(), 4));
    };
    place.button = element(
      "button", { onclick, ariaCurrent: String(place === chosen) },
      element("span", {}, isolated(place.name), " ", element("small", {}, ...placeDetails(place))),
      element("b", {}, number(place.count)),
    );
    place.button.style.setProperty("--share", `${(100 * place.count) / ranked[0].count}%`);
    return element("li", {}, place.button);
  });
  byId("places").replaceChildren(...items);
  byId("more").textContent = `${number(items.length)} of ${number(found.length)} places`;
}

function choose(place) {
  for (const [changed, isChosen] of [[chosen, false], [place, true]]) {
    changed?.marker.setStyle({ color: isChosen ? CHOSEN : ACCENT });
    changed?.button?.setAttribute("aria-current", isChosen);
  }
  chosen = place;
  listPosts();
}

function listPosts() {
  if (!chosen) return;
  const kept = chosen.posts.filter(([, level]) => level >= leastLevel());
  const listed = kept.reduce((sum, [, , copies]) => sum + copies, 0);
  const count = Math.min(listed, chosen.count);
  byId("chosen").replaceChildren(isolated(chosen.name));
  byId("about").replaceChildren(
    ...placeDetails(chosen), " · ", isolated(chosen.id),
    ` · ${number(count)} of ${number(chosen.count)} posts`,
  );
  byId("posts").replaceChildren(...kept.map(([at, , copies]) => postItem(report.posts[at], copies)));
  byId("posts").scrollTop = 0;
}

function postItem([id, author, time, ...pieces], copies) {
  const details = [id, author, time, copies > 1 && `${number(copies)} copies`];
  const text = pieces.map((piece) => {
    if (typeof piece === "string") return piece;
    const [name, at, confidence] = piece;
    const place = report.places[at];
    const className = !place ? "unlinked" : place === chosen ? "chosen" : "";
    const title = `${place?.name ?? "not on the map"}, confidence ${confidence}`;
    return element("mark", { className, title }, name);
  });
  return element("li", {}, postElement({}, ...text), element("small", {}, ...joined(details, " · ")));
}

function drawTimeline() {
  if (!report.bins.length) return;
  const [first, last] = [report.bins[0][0], report.bins.at(-1)[0]];
  const [step, stepName] = STEPS.find(
    ([seconds]) => seconds % report.binSeconds === 0 && (last - first) / seconds < MOST_BARS,
  ) ?? STEPS.at(-1);
  const barOf = (seconds) => Math.floor(seconds / step) - Math.floor(first / step);
  const counts = Array(barOf(last) + 1).fill(0);
  for (const [start, level, count] of report.bins) {
    counts[barOf(start)] += (level >= leastLevel()) * count;
  }
  const label = (bar) => {
    const time = new Date((Math.floor(first / step) + bar) * step * 1000).toISOString();
    return time.slice(0, step >= DAY ? 10 : step >= 60 ? 16 : 19).replace("T", " ");
  };
  const top = Math.max(...counts);
  byId("bars").replaceChildren(...counts.map((count, bar) => element("div", {
    title: `${label(bar)}: ${number(count)}`,
    style: `height: ${count && Math.max(2, (100 * count) / top)}%`,
  })));
  byId("step").textContent = `by ${stepName} (UTC; at most ${number(top)})`;
  byId("from").textContent = label(0);
  byId("to").textContent = label(counts.length - 1);
  byId("timeline").hidden = false;
}

/** The first view leaves out the long tail, where one stray place would show the whole globe. */
function mostOfThePosts() {
  let left = 0.9 * ranked.reduce((sum, place) => sum + place.count, 0);
  return ranked.filter((place, at) => (left -= place.count) > 0 || at < 30);
}

byId("confidence").addEventListener("input", applyFilter);
byId("search").addEventListener("input", listPlaces);
applyFilter();
map.invalidateSize();
showPlaces(map, mostOfThePosts());
