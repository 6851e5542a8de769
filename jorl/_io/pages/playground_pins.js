"use strict";
// Keeps pins from hiding each other: a crowded one steps aside, on a line to its place.

const PIN_PX = { x: 14, y: 12 }; // from a pin's middle to its edges
const MOST_SPREAD = 100;
/** The spots that a pin may take, in pins' sizes from its place, the nearest first. */
const PIN_STEPS = [0, -1, 1, -2, 2].flatMap((y) => [0, 1, -1, 2, -2].map((x) => [x, y]))
  .sort((a, b) => Math.hypot(...a) - Math.hypot(...b));

const pinIcon = (label, className) =>
  L.divIcon({ className: "", iconSize: [0, 0], html: element("span", { className: `pin ${className}` }, label) });

/** The earlier of `markers` keep their spots. Returns what to call when they change. */
function spreadPins(map, markers) {
  const lines = L.layerGroup().addTo(map);
  let taken = [];

  function place(pin) {
    const home = map.latLngToContainerPoint(pin.getLatLng());
    const boxAt = ({ x, y }) => ({ left: x - PIN_PX.x, right: x + PIN_PX.x, top: y - PIN_PX.y, bottom: y + PIN_PX.y });
    const inView = ({ x, y }) => L.bounds([0, 0], map.getSize()).contains([x, y]);
    const isFree = (spot) => inView(spot) && !taken.some((box) => overlaps(box, boxAt(spot)));
    const spots = PIN_STEPS.map(([x, y]) => home.add([x * (2 * PIN_PX.x + 4), y * (2 * PIN_PX.y + 4)]));
    const spot = (inView(home) && taken.length < MOST_SPREAD && spots.find(isFree)) || home;
    const shift = spot.subtract(home);
    Object.assign(pin.getElement().firstChild.style, { left: `${shift.x}px`, top: `${shift.y}px` });
    pin.getTooltip().options.offset = shift.subtract([0, PIN_PX.y]);
    if (inView(home)) taken.push(boxAt(spot));
    if (spot.equals(home)) return;
    const style = { color: "#374151", weight: 1, interactive: false };
    L.polyline([pin.getLatLng(), map.containerPointToLatLng(spot)], style).addTo(lines);
    L.circleMarker(pin.getLatLng(), { ...style, radius: 1.5, fillOpacity: 1 }).addTo(lines);
  }

  function spread() {
    lines.clearLayers();
    taken = [];
    markers.getLayers().filter((layer) => layer instanceof L.Marker).forEach(place);
    map.redrawLabels();
  }

  map.on("moveend", spread);
  map.yieldLabelsTo(() => taken);
  return spread;
}
