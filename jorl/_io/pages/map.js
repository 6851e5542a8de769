"use strict";
// What the report and the playground share. Users' text enters a page only through element().

const byId = (id) => document.getElementById(id);
const ACCENT = "#c2410c";
const CHOSEN = "#1d4ed8";

/** Children that are strings become text, never markup. */
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** A name in any script, which does not reorder the text around it. */
const isolated = (name) => element("bdi", { lang: "" }, name);

const joined = (names, separator) =>
  names.filter(Boolean).flatMap((name) => [separator, isolated(name)]).slice(1);

/** A post runs as its first letter does, past the Latin that opens any: "RT @name:". */
function postElement(properties, ...pieces) {
  const post = element("p", { ...properties, lang: "" }, ...pieces);
  const words = post.textContent.replace(/^RT\b|@[\p{L}\p{N}_.@-]+|https?:\/\/\S+/gu, "");
  post.dir = /^\P{L}*(?=\p{L})[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/u.test(words) ? "rtl" : "auto";
  return post;
}

function areaNames(place) {
  const holders = Object.entries({ county: place.admin2, state: place.admin1 })
    .filter(([kind, name]) => kind !== place.kind || name !== place.name)
    .map(([, name]) => name);
  const country = (place.kind !== "country" && place.country_name) || place.country;
  return [place.address, ...holders, country];
}

const coordinates = (place, digits) => `${place.lat.toFixed(digits)}, ${place.lon.toFixed(digits)}`;
const distinctions = new WeakMap();

/** Among these places, `placeDetails` will give no two namesakes the same words. */
function tellApart(places) {
  const describe = (place) => [place.name.toLowerCase(), place.kind, ...areaNames(place)].join("\n");
  const ways = [
    (place) => place.district && `near ${place.district}`,
    (place) => place.categories?.[0]?.replaceAll("_", " "),
    (place) => coordinates(place, 4),
    (place) => place.id,
  ];
  const refine = (group, key, [way, ...rest]) => {
    const alike = new Map();
    for (const place of group) alike.get(key(place))?.push(place) ?? alike.set(key(place), [place]);
    for (const same of alike.values()) {
      if (!way || new Set(same.map((place) => place.id)).size < 2) continue;
      const differs = new Set(same.map(way)).size > 1 || way === ways[0];
      if (differs) same.forEach((place) => distinctions.get(place).push(way(place)));
      refine(same, way, rest);
    }
  };
  const unique = [...new Set(places)];
  unique.forEach((place) => distinctions.set(place, []));
  refine(unique, describe, ways);
  return places;
}

function placeDetails(place) {
  return joined([place.kind, ...(distinctions.get(place) ?? []), ...areaNames(place)], ", ");
}

const placeLabel = (place) => [isolated(place.name), " (", ...placeDetails(place), ")"];

/** A ring is stored as steps from point to point, in whole units. */
function decodeRing(steps, unit) {
  const points = [];
  for (let at = 0, lat = 0, lon = 0; at < steps.length; at += 2) {
    points.push([(lat += steps[at]) * unit, (lon += steps[at + 1]) * unit]);
  }
  return points;
}

function createMap() {
  const hasTiles = byId("map").dataset.tiles === "true";
  const map = L.map("map", { preferCanvas: true, minZoom: 0.5, maxZoom: 18, zoomSnap: 0.25 });
  map.attributionControl.setPrefix("Leaflet · Natural Earth");
  map.fitBounds([[-55, -170], [72, 178]]);
  // Beneath the tiles, so that a map with no connection still has its outlines.
  map.createPane("outlines").style.zIndex = 150;
  const renderer = L.canvas({ pane: "outlines" });
  const outlines = JSON.parse(byId("outlines").textContent);
  const styles = {
    countries: { color: "#9aa5b1", weight: 0.8, fillColor: "#fbfaf7", fillOpacity: 1 },
    states: { color: "#c5ccd4", weight: 0.5, fill: false },
  };
  for (const [layer, style] of Object.entries(styles)) {
    for (const shape of outlines[layer]) {
      const rings = shape.map((steps) => decodeRing(steps, outlines.unit));
      L.polygon(rings, { ...style, renderer, interactive: false }).addTo(map);
    }
  }
  if (hasTiles) {
    const attribution = "© OpenStreetMap contributors";
    L.tileLayer("https://tile.openstreetmap.org/{z}/{x}/{y}.png", { attribution }).addTo(map);
  }
  L.control.scale({ imperial: false }).addTo(map);
  return map;
}

function placeMarker(place, radius, colour) {
  const style = { radius, color: colour, weight: 1, fillOpacity: 0.35 };
  // Leaflet would read a string as HTML.
  const label = () => element("span", {}, ...placeLabel(place));
  return L.circleMarker([place.lat, place.lon], style).bindTooltip(label);
}

function showPlaces(map, places) {
  if (!places.length) return;
  const bounds = L.latLngBounds(places.map((place) => [place.lat, place.lon]));
  // One point would fill the map with no outline in sight; a city's own places need the zoom.
  const maxZoom = places.length > 1 ? 15 : 5;
  map.fitBounds(bounds.pad(0.05), { maxZoom, padding: [30, 30], animate: false });
}
