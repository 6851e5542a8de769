"use strict";
// What the pages share. Users' text enters a page only through element().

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

/** A spot with no address, such as a chain's branch, is best known by its district. */
const needsDistrict = (place) => ["poi", "station", "street"].includes(place.kind) && !place.address;

/** The groups of different rows that have one key. */
function alike(places, key) {
  const groups = new Map();
  for (const place of places) groups.get(key(place))?.push(place) ?? groups.set(key(place), [place]);
  return [...groups.values()].filter((group) => group.some((place) => place.id !== group[0].id));
}

/** Among these places, `placeDetails` will give no two namesakes the same words. */
function tellApart(places) {
  const name = (place) => place.name.toLowerCase();
  const label = (place) => [name(place), place.kind, ...distinctions.get(place), ...areaNames(place)].join("\n");
  const district = (place) => place.district && `near ${place.district}`;
  const ways = [
    (place) => !needsDistrict(place) && district(place),
    (place) => place.categories?.[0]?.replaceAll("_", " "),
    (place) => coordinates(place, 4),
    (place) => place.id,
  ];
  places.forEach((place) => distinctions.delete(place));
  const namesakes = alike(new Set(places), name).flat();
  namesakes.forEach((place) => distinctions.set(place, needsDistrict(place) ? [district(place)] : []));
  for (const way of ways) {
    for (const group of alike(namesakes, label)) {
      if (new Set(group.map(way)).size > 1) group.forEach((place) => distinctions.get(place).push(way(place)));
    }
  }
  return places;
}

function placeDetails(place) {
  return joined([place.kind, ...(distinctions.get(place) ?? []), ...areaNames(place)], ", ");
}

const placeLabel = (place) => [isolated(place.name), " (", ...placeDetails(place), ")"];

/** The world repeats sideways: a place's [lat, lon] in the copy nearest the middle of the view. */
const nearestCopy = (map, { lat, lon }) => [lat, lon + 360 * Math.round((map.getCenter().lng - lon) / 360)];

function keepMarkersInView(map) {
  const move = (layer) => {
    if (!(layer instanceof L.CircleMarker || layer instanceof L.Marker)) return;
    const { lat, lng } = layer.getLatLng();
    const point = nearestCopy(map, { lat, lon: lng });
    if (point[1] !== lng) layer.setLatLng(point);
  };
  map.on("layeradd", ({ layer }) => move(layer));
  map.on("moveend", () => map.eachLayer(move));
}

/** A served page gives the `route` of its base map, and any `headers` that this needs. */
function createMap(options = {}) {
  const hasTiles = byId("map").dataset.tiles === "true";
  const map = L.map("map", { preferCanvas: true, minZoom: 0, maxZoom: 18, zoomSnap: 0.25 });
  map.attributionControl.setPrefix("Leaflet · Natural Earth · GeoNames");
  addBaseMap(map, options);
  map.fitBounds([[-55, -170], [72, 178]]);
  keepMarkersInView(map);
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

/** The least bounds that hold the places. They cross the date line if that is shorter. */
function boundsOf(places) {
  const sorted = (field) => new Float64Array(places.map((place) => place[field])).sort();
  const [lats, lons] = [sorted("lat"), sorted("lon")];
  let [west, east] = [lons[0], lons.at(-1)];
  // Places all over the world keep the usual map, unless the Pacific's is much the shorter.
  let shortest = east - west > 180 ? 0.8 * (east - west) : 0;
  for (let at = 1; at < lons.length; at++) {
    const width = lons[at - 1] + 360 - lons[at];
    if (width < shortest) [west, east, shortest] = [lons[at], lons[at - 1] + 360, width];
  }
  return L.latLngBounds([lats[0], west], [lats.at(-1), east]);
}

/** One place is shown with its surroundings, by its radius. `options` are those of `fitBounds`. */
function showPlaces(map, places, options = {}) {
  if (!places.length) return;
  const bounds = boundsOf(places).pad(0.05);
  const radiusKm = places.reduce((least, place) => Math.min(least, place.radius_km ?? 10), Infinity);
  // A shop needs its district in sight, and a town its region; a country needs only itself.
  const acrossKm = Math.max(2 * radiusKm, Math.min(places.length > 1 ? 0 : 400, 20 * radiusKm), 1.5);
  bounds.extend(bounds.getCenter().toBounds(1000 * Math.min(acrossKm, 8000)));
  map.fitBounds(bounds, { maxZoom: 15, padding: [30, 30], animate: false, ...options });
}
