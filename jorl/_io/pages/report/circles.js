// Draws the places on one canvas, and finds the one that a pointer is aimed at.

const SMALLEST_RADIUS = 2.5;
const LEAST_TOP_COUNT = 6; // so that a few posts do not get the largest circle
const DOT_SPACING = 3; // the smallest circles that are closer than this hide each other anyway
const CROWD = 400; // with more circles than this, the dots are fainter
const OUTLINED = 30;
const MOST_RINGS = 400;
const AIM_ERROR = 1.5;
const EQUATOR_KM = 40075;

function radiusScale(map, top) {
  const largest = Math.min(26, Math.max(16, map.getSize().x / 26));
  return (count) => Math.max(SMALLEST_RADIUS, largest * Math.sqrt(count / Math.max(top, LEAST_TOP_COUNT)));
}

/** The circles in view, largest first, each on the copy of the world that is nearest the centre. */
function circlesInView(map, { xs, ys }, { places, counts }, radiusOf) {
  const size = map.getSize();
  const world = 256 * 2 ** map.getZoom();
  const corner = map.getPixelBounds().min;
  const centre = (corner.x + size.x / 2) / world;
  const circles = [];
  for (const place of places) {
    const x = (xs[place.at] - Math.round(xs[place.at] - centre)) * world - corner.x;
    const y = ys[place.at] * world - corner.y;
    const radius = radiusOf(counts[place.at]);
    if (x > -radius && y > -radius && x < size.x + radius && y < size.y + radius) circles.push({ place, x, y, radius });
  }
  return circles;
}

function drawCircles(canvas, map, circles, chosen) {
  const { x: width, y: height } = map.getSize();
  Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
  Object.assign(canvas.style, { width: `${width}px`, height: `${height}px` });
  const pen = canvas.getContext("2d");
  pen.scale(devicePixelRatio, devicePixelRatio);
  const own = circles.find(({ place }) => place === chosen);
  if (data.isOfLocations) drawRings(pen, map, circles, own);

  const dot = element("canvas", { width: 8 * devicePixelRatio, height: 8 * devicePixelRatio });
  dot.getContext("2d").scale(devicePixelRatio, devicePixelRatio);
  disc(dot.getContext("2d"), { x: 4, y: 4, radius: SMALLEST_RADIUS }, `${ACCENT}${circles.length > CROWD ? "66" : "bf"}`, "#ffffff59", 0.5);
  // The more dots there are, the fewer are needed to fill the same ground.
  const spacing = DOT_SPACING * (circles.length > 10_000 ? 1.5 : 1);
  const across = Math.ceil(width / spacing) + 1;
  const isTaken = new Uint8Array(across * (Math.ceil(height / spacing) + 1));
  for (const circle of circles) {
    const cell = Math.round(circle.y / spacing) * across + Math.round(circle.x / spacing);
    if (isTaken[cell] && circle.radius < 2 * spacing) continue;
    isTaken[cell] = 1;
    if (circle.radius > SMALLEST_RADIUS) disc(pen, circle, `${ACCENT}59`, "#ffffff99", 1);
    else pen.drawImage(dot, circle.x - 4, circle.y - 4, 8, 8);
  }
  // An outline over the dots keeps the large circles whole where places crowd.
  for (const circle of circles.slice(0, OUTLINED)) if (circle.radius > 5) disc(pen, circle, null, "#9a3412b3", 1);
  if (own) {
    disc(pen, { ...own, radius: Math.max(own.radius, 5) + 2 }, null, "#fff", 2);
    disc(pen, { ...own, radius: Math.max(own.radius, 5) }, `${CHOSEN}b3`, CHOSEN, 2);
  }
}

/** How far each location may be off, where that is wider than its circle. */
function drawRings(pen, map, circles, own) {
  const world = 256 * 2 ** map.getZoom();
  const widest = Math.min(map.getSize().x, map.getSize().y) / 2;
  const reach = ({ place }) => ((place.radius_km ?? 0) * world) / (EQUATOR_KM * Math.cos((place.lat * Math.PI) / 180));
  const ringed = circles.filter((circle) => reach(circle) > circle.radius + 2 && reach(circle) < widest);
  for (const circle of ringed.slice(0, MOST_RINGS)) disc(pen, { ...circle, radius: reach(circle) }, null, `${ACCENT}59`, 1);
  if (own) disc(pen, { ...own, radius: Math.min(reach(own), 20 * widest) }, `${CHOSEN}14`, CHOSEN, 1.5);
}

function disc(pen, { x, y, radius }, fill, stroke, lineWidth) {
  Object.assign(pen, { fillStyle: fill, strokeStyle: stroke, lineWidth });
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  if (fill) pen.fill();
  pen.stroke();
}

/** People aim at a centre, and less exactly at that of a large circle. `slack` widens each one. */
function circleAimedAt(circles, { x, y }, slack) {
  let [best, lowest] = [null, Infinity];
  for (const circle of circles) {
    if (Math.abs(circle.x - x) > circle.radius + slack) continue;
    const distance = Math.hypot(circle.x - x, circle.y - y);
    const miss = (distance + AIM_ERROR) / Math.sqrt(circle.radius);
    if (distance <= circle.radius + slack && miss < lowest) [best, lowest] = [circle, miss];
  }
  return best;
}
