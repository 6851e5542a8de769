"use strict";

const ALTERNATIVES = 4;

const map = createMap();
const markers = L.layerGroup().addTo(map);
let latestQuestion = 0;

async function post(path, body) {
  const reply = await fetch(path, { method: "POST", body });
  if (!reply.ok) throw new Error((await reply.json()).error);
  return reply;
}

const ask = async (path, fields) => (await post(path, JSON.stringify(fields))).json();

const areas = () => byId("within").value.split(";").filter((area) => area.trim());

async function linkPost(event) {
  event.preventDefault();
  const question = ++latestQuestion;
  const text = byId("text").value;
  const near = byId("near").value.trim() || null;
  const within = areas();
  const language = byId("language").value || null;
  const locate = byId("locate").checked;
  try {
    const [result, { explanation }] = await Promise.all([
      ask("link", { text, near, within, language, locate, alternatives: ALTERNATIVES }),
      ask("explain", { text, near, language }),
    ]);
    if (question === latestQuestion) showResult(result, explanation, within.length > 0);
  } catch (error) {
    byId("answer").replaceChildren();
    markers.clearLayers();
    byId("problem").textContent = error.message;
  }
}

function showResult({ text, mentions, location }, explanation, isLimited) {
  const characters = Array.from(text); // offsets count code points
  const between = (from, to) => characters.slice(from, to).join("");
  const pieces = mentions.flatMap((mention, at) => [
    between(mentions[at - 1]?.end ?? 0, mention.start),
    element("mark", { className: mention.link ? "" : "unlinked" }, mention.text),
  ]);
  const items = mentions.length ? mentions.map(mentionItem) : [element("li", {}, "No place found.")];
  if (location !== undefined) items.push(locationItem(location, between));
  const why = isLimited ? "Why, with no limit on the area" : "Why";
  byId("problem").textContent = "";
  byId("answer").replaceChildren(
    postElement({ className: "post" }, ...pieces, between(mentions.at(-1)?.end ?? 0)),
    element("ul", { className: "posts" }, ...items),
    element("details", {}, element("summary", {}, why), element("pre", {}, explanation)),
  );
  markers.clearLayers();
  const places = mentions.map((mention) => mention.link).filter(Boolean);
  const others = mentions.flatMap((mention) => mention.alternatives ?? []);
  others.forEach(({ link }) => placeMarker(link, 4, "#566270").addTo(markers));
  places.forEach((place) => placeMarker(place, 10, ACCENT).addTo(markers));
  if (location) {
    const style = { radius: 1000 * location.radius_km, color: CHOSEN, weight: 1, interactive: false };
    L.circle([location.lat, location.lon], style).addTo(markers);
    L.circleMarker([location.lat, location.lon], { ...style, radius: 3 }).addTo(markers);
  }
  showPlaces(map, location ? [location, ...places] : places);
}

function locationItem(location, between) {
  if (!location) return element("li", {}, "No location.");
  const { lat, lon, radius_km, start, end, method } = location;
  const point = ` (${method}) at ${lat.toFixed(4)}, ${lon.toFixed(4)} ± ${radius_km} km`;
  return element("li", {}, element("b", {}, "Location"), ": ", isolated(between(start, end)), point);
}

function mentionItem(mention) {
  const named = (link) => [
    ...placeLabel(link),
    ` at ${link.lat.toFixed(2)}, ${link.lon.toFixed(2)}`,
    link.radius_km ? ` ± ${link.radius_km} km` : "",
  ];
  const describe = ({ link, confidence }) =>
    [...(link ? named(link) : ["no row in the gazetteer"]), ` · confidence ${confidence}`];
  const others = (mention.alternatives ?? []).map((other) =>
    element("div", { className: "quiet" }, "or ", ...describe(other)),
  );
  const name = element("b", {}, isolated(mention.text));
  return element("li", {}, name, ": ", ...describe(mention), ...others);
}

async function showReport(file) {
  if (!file) return;
  byId("status").textContent = `Linking ${file.name}…`;
  byId("download").hidden = byId("result").hidden = true;
  const query = new URLSearchParams({ name: file.name, text_field: byId("text-field").value });
  query.set("near", byId("near").value.trim());
  query.set("within", areas().join(";"));
  query.set("language", byId("language").value);
  query.set("locate", byId("locate").checked);
  try {
    const page = await (await post(`report?${query}`, file)).blob();
    URL.revokeObjectURL(byId("download").href);
    byId("download").hidden = byId("result").hidden = false;
    byId("download").href = byId("result").src = URL.createObjectURL(page);
    byId("status").textContent = `Linked ${file.name}.`;
  } catch (error) {
    byId("status").textContent = error.message;
  }
  byId("drop").scrollIntoView();
}

byId("ask").addEventListener("submit", linkPost);
byId("text").addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) linkPost(event);
});
for (const id of ["file", "text-field"]) {
  byId(id).addEventListener("change", () => showReport(byId("file").files[0]));
}
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  byId("file").files = event.dataTransfer.files;
  showReport(byId("file").files[0]);
});
