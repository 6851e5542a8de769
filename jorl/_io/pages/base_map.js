"use strict";
// Draws the land, rivers and roads under the places, on one canvas that repeats round the world.

const FIRST_ZOOM_OF_CELLS = 7;
const FIRST_ZOOM_OF_STREETS = 11;
const SEA = "#dce8f0";
const LAND = "#fbfaf7";
const SHORE = "#9aa5b1";

/** Mercator, in which the world is a square from 0, 0 in the north-west to 1, 1. */
const worldX = (lon) => lon / 360 + 0.5;
const worldY = (lat) =>
  0.5 - Math.atanh(Math.sin((Math.max(-85.05, Math.min(85.05, lat)) * Math.PI) / 180)) / (2 * Math.PI);

/** From steps north and east, in whole units from a corner. */
function projectLine(steps, unit, south = 0, west = 0) {
  const points = new Float64Array(steps.length);
  const line = { points, left: 1, right: 0, top: 1, bottom: 0 };
  for (let at = 0, north = 0, east = 0; at < steps.length; at += 2) {
    const y = (points[at + 1] = worldY(south + (north += steps[at]) * unit));
    const x = (points[at] = worldX(west + (east += steps[at + 1]) * unit));
    line.left = Math.min(line.left, x);
    line.right = Math.max(line.right, x);
    line.top = Math.min(line.top, y);
    line.bottom = Math.max(line.bottom, y);
  }
  return line;
}

function decodePolyline(text) {
  const steps = [];
  for (let at = 0, value = 0, shift = 0; at < text.length; at++) {
    const chunk = text.charCodeAt(at) - 63;
    value |= (chunk & 31) << shift;
    shift += 5;
    if (chunk >= 32) continue;
    steps.push(value & 1 ? ~(value >> 1) : value >> 1);
    value = shift = 0;
  }
  return steps;
}

/** A cell's lines are decoded when they first come into view. */
function openCell(cell) {
  const { south, west, size, unit } = cell;
  const frame = projectLine([0, 0, 1, 0, 0, 1, -1, 0], size, south, west);
  const decoded = { frame: [frame] };
  const lines = (layer) => (decoded[layer] ??= (cell[layer] ?? []).map(
    (text) => Object.assign(projectLine(decodePolyline(text), unit, south, west), { frame }),
  ));
  return { ...frame, lines };
}

/** A canvas that Leaflet moves and resizes, and `paint(context, view)` fills. */
const PaintedCanvas = L.Canvas.extend({
  // A page may set its view several times over, and only the last is seen.
  _draw() {
    if (!this._isStale) queueMicrotask(() => this._paint());
    this._isStale = true;
  },
  _paint() {
    this._isStale = false;
    if (!this._bounds) return;
    const scale = 256 * 2 ** this._map.getZoom();
    const origin = this._map.getPixelOrigin();
    const [min, max] = [this._bounds.min.add(origin), this._bounds.max.add(origin)];
    // One view for each copy of the world that shows.
    const views = [];
    for (let copy = Math.floor(min.x / scale); copy * scale < max.x; copy++) {
      views.push({
        scale, x: copy * scale - origin.x, y: -origin.y,
        left: min.x / scale - copy, right: max.x / scale - copy, top: min.y / scale, bottom: max.y / scale,
      });
    }
    this.options.paint(this._ctx, views);
  },
  repaint() {
    this._redrawRequest ??= L.Util.requestAnimFrame(() => {
      this._redrawRequest = null;
      if (!this._map._animatingZoom) this._update(); // else the zoom's end will
    });
  },
});

const overlaps = (a, b) => a.left <= b.right && b.left <= a.right && a.top <= b.bottom && b.top <= a.bottom;

/** With `isShore`, the edges along which a cell was cut are left out. */
function trace(context, view, lines, isShore) {
  context.beginPath();
  for (const line of lines) {
    if (!overlaps(line, view)) continue;
    const { points, frame } = line;
    const { scale, x: left, y: top } = view;
    for (let at = 0, lastX = 0, lastY = 0; at < points.length; at += 2) {
      const x = points[at] * scale + left;
      const y = points[at + 1] * scale + top;
      if (!at || (isShore && isAlongCut(points, at, frame))) context.moveTo(x, y);
      else if (frame || Math.abs(x - lastX) + Math.abs(y - lastY) >= 1) context.lineTo(x, y);
      else continue;
      lastX = x;
      lastY = y;
    }
  }
}

/** Whether the step to this point runs along a cell's edge, or with no cell, the date line. */
function isAlongCut(points, at, frame) {
  return frame
    ? staysOn(points, at, frame.left, frame.right) || staysOn(points, at + 1, frame.top, frame.bottom)
    : staysOn(points, at, 0, 1);
}

const staysOn = (points, at, low, high) =>
  points[at] === points[at - 2] && Math.min(Math.abs(points[at] - low), Math.abs(points[at] - high)) < 1e-10;

function paintGround(context, view, zoom, { countries, states, cells, streets }) {
  const fill = (lines, fillStyle) => {
    trace(context, view, lines);
    Object.assign(context, { fillStyle }).fill("evenodd");
  };
  const stroke = (lines, strokeStyle, lineWidth, isShore) => {
    trace(context, view, lines, isShore);
    Object.assign(context, { strokeStyle, lineWidth, lineJoin: "round" }).stroke();
  };
  for (const rings of countries) fill(rings, LAND);
  if (zoom >= 2) stroke(states(), "#c5ccd4", 0.5, true);
  stroke(countries.flat(), SHORE, 0.7, true);
  if (zoom >= FIRST_ZOOM_OF_CELLS) {
    const shown = cells.filter((cell) => overlaps(cell, view));
    const layer = (name) => shown.flatMap((cell) => cell.lines(name));
    fill(layer("frame"), SEA);
    fill(layer("land"), LAND);
    // Or a line of sea would show between a cell and the coarse land beside it.
    stroke(layer("land"), LAND, 1.5);
    context.save();
    context.clip("evenodd");
    // These and the roads are some hundred metres out, which would mislead in a close view.
    if (zoom < 12.5) fill(layer("urban"), zoom < 11 ? "#f1eee7" : "#f6f4ee");
    if (zoom < 14) stroke(layer("rivers"), "#b9d3e6", zoom < 10 ? 1 : 2);
    context.restore();
    stroke(layer("land"), SHORE, 0.8, true);
    stroke(layer("states"), "#c5ccd4", 1);
    stroke(layer("borders"), SHORE, 1.2);
    const lastZoom = streets.some((line) => overlaps(line, view)) ? FIRST_ZOOM_OF_STREETS : 14;
    if (zoom < lastZoom) stroke(layer("roads"), "#ddd3bf", zoom < 9 ? 0.8 : 1.5);
  }
  if (zoom >= FIRST_ZOOM_OF_STREETS) stroke(streets, "#d3cab8", Math.max(0.7, (zoom - 12) / 1.5));
}

/** Fetches the context of each view from `route`. A failure leaves the last one. */
function followView(map, show, { route, headers }) {
  let request;
  map.on("moveend", async () => {
    request?.abort();
    const { signal } = (request = new AbortController());
    const bounds = map.getBounds().pad(0.2);
    const [south, north] = [Math.max(-90, bounds.getSouth()), Math.min(90, bounds.getNorth())];
    const box = [bounds.getWest(), south, bounds.getEast(), north];
    const url = `${route}${route.includes("?") ? "&" : "?"}${new URLSearchParams({ box, zoom: map.getZoom() })}`;
    const context = await fetch(url, { signal, headers }).then((reply) => reply.json()).catch(() => null);
    if (context?.names && !signal.aborted) show(context);
  });
}

function addBaseMap(map, options) {
  // Beneath the tiles, so that a map with no connection still has its outlines.
  Object.assign(map.createPane("outlines").style, { zIndex: 150, pointerEvents: "none" });
  const outlines = JSON.parse(byId("outlines").textContent);
  const project = (shape) => shape.map((steps) => projectLine(steps, outlines.unit));
  let projectedStates;
  const states = () => (projectedStates ??= outlines.states.flatMap(project));
  const ground = { countries: outlines.countries.map(project), states, cells: [], streets: [] };
  const paint = (context, views) => views.forEach((view) => paintGround(context, view, map.getZoom(), ground));
  const canvas = new PaintedCanvas({ pane: "outlines", padding: 0.2, paint }).addTo(map);
  const showNames = addNames(map);
  const show = ({ names, cells, streets }) => {
    const changes = cells.length || ground.cells.length || streets.lines.length;
    ground.cells = cells.map(openCell);
    ground.streets = streets.lines.map((text) => projectLine(decodePolyline(text), streets.unit));
    if (changes) canvas.repaint();
    showNames(names);
  };
  if (byId("base-map")) show(JSON.parse(byId("base-map").textContent));
  if (options.route) followView(map, show, options);
}
