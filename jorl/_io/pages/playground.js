"use strict";
// Links the form's post. An answer goes as soon as anything that it rests on is edited.

const ALTERNATIVES = 4;

const map = createMap({ route: "basemap" });
const markers = L.layerGroup().addTo(map);
const arrangePins = spreadPins(map, markers);
const renewAnswer = latestOnly();
const withdrawReport = fileField(readOptions);
const postOrigin = originField(map, { onEdit: withdrawAll, onChoose: linkAgain });

async function readOptions(signal) {
  const point = await postOrigin.resolve(signal);
  return {
    near: point && [point.lat, point.lon],
    within: byId("within").value.split(";").filter((area) => area.trim()),
    language: byId("language").value || null,
    locate: byId("locate").checked,
  };
}

/** Returns the signal of whatever is asked next. */
function withdrawAnswer(progress = "") {
  byId("answer").replaceChildren();
  byId("problem").textContent = "";
  byId("progress").textContent = progress;
  markers.clearLayers();
  arrangePins();
  return renewAnswer();
}

function noteEdit() {
  const hadAnswer = byId("progress").textContent && byId("text").value.trim();
  withdrawAnswer(hadAnswer ? "Changed. Link it again for a new answer." : "");
}

function withdrawAll() {
  noteEdit();
  withdrawReport();
}

function linkAgain() {
  if (byId("text").value.trim()) linkPost();
}

async function linkPost() {
  const signal = withdrawAnswer("Linking…");
  const text = byId("text").value;
  const slow = setTimeout(() => {
    if (!signal.aborted) byId("progress").textContent = "Still waiting for jorl. Is “jorl serve” running?";
  }, SLOW_MS);
  try {
    const options = await readOptions(signal);
    signal.throwIfAborted();
    if (!text.trim()) {
      byId("progress").textContent = "Type a post first.";
      return;
    }
    const result = await ask("link", signal, { text, ...options, alternatives: ALTERNATIVES });
    showResult(result, options, signal);
  } catch (error) {
    if (signal.aborted) return;
    withdrawAnswer();
    const isLong = error.status === 413;
    byId("problem").textContent = isLong ? "That text is too long for this box. Give it as a file." : error.message;
  } finally {
    clearTimeout(slow);
  }
}

/** A part of the answer that the places do not wait for, and whose failure leaves them be. */
function later(holder, signal, request, show) {
  holder.textContent = "Working…";
  request.then(show, (error) => error.message).then((shown) => signal.aborted || holder.replaceChildren(shown));
  return holder;
}

function showResult(result, { near, within, language }, signal) {
  const { text, mentions, location } = result;
  const places = tellApart(placesOf(mentions));
  const { list, retell } = showMentions(result, markers, map);
  const all = [...places, location, near && { lat: near[0], lon: near[1] }].filter(Boolean);
  const showAll = element("button", { onclick: () => showPlaces(map, all) }, "Fit all on the map");
  byId("answer").append(markedPost(result), list, element("p", { hidden: all.length < 2 }, showAll));
  if (byId("answer").dataset.entities === "true") {
    const request = ask("entities", signal, { text, alternatives: ALTERNATIVES });
    const heading = element("h2", { tabIndex: -1 }, "Entities");
    const show = (entities) => {
      if (!signal.aborted && entities.mentions.length) byId("progress").append(" ", jumpTo(heading, entities.mentions.length));
      return entityList(entities);
    };
    byId("answer").append(heading, later(element("div", { id: "entities" }), signal, request, show));
  }
  const why = ask("explain", signal, { text, near, language });
  byId("answer").append(element(
    "details", {}, element("summary", {}, within.length ? "Why, with no limit on the area" : "Why"),
    later(element("pre"), signal, why, ({ explanation }) => explanation),
  ));
  byId("progress").textContent = `${counted(mentions.length, "place name")} found.`;
  showPlaces(map, all);
  arrangePins();
  nameDistricts(places, signal).then(retell, () => {}); // their coordinates tell them apart too
}

/** The places' alternatives can push the entities off the screen. */
const jumpTo = (heading, count) => element(
  "button", { type: "button", onclick: () => heading.focus() }, `Show ${count} ${count === 1 ? "entity" : "entities"}`,
);

/** For namesakes in one area, such as a chain's branches. */
async function nameDistricts(places, signal) {
  const unclear = places.filter((place) => distinctions.get(place)?.length).slice(0, LISTED_MENTIONS);
  if (!unclear.length) return;
  const points = unclear.map(({ lat, lon }) => [lat, lon]).join(";");
  const { districts } = await ask(`districts?${new URLSearchParams({ points })}`, signal);
  unclear.forEach((place, at) => (place.district = districts[at]));
  tellApart(places);
}

const home = JSON.parse(byId("map").dataset.home);
if (home) showPlaces(map, home.map(([lat, lon]) => ({ lat, lon })));
byId("ask").addEventListener("submit", (event) => {
  event.preventDefault();
  linkPost();
});
byId("ask").addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  linkPost();
});
byId("text").addEventListener("input", noteEdit);
byId("within").addEventListener("input", withdrawAll);
for (const id of ["language", "locate"]) {
  byId(id).addEventListener("change", () => {
    withdrawAll();
    linkAgain();
  });
}
