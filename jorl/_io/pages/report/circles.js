// Draws the places on one canvas, and finds the one that a pointer is aimed at.

const SMALLEST_RADIUS = 2.5;
const LARGEST_DOT = 4;
const LEAST_TOP_COUNT = 16; // so that a few posts do not get the largest circle
const PLACES_A_TOP_COUNT = 20;
const MOST_DRAWN = 400; // the smaller circles past these are stamped
const CROWD = 400; // with more circles than this, the dots are fainter
const SWARM = 10_000; // and with more than this, smaller
const OUTLINED = 30;
const [MOST_RINGS, TRIED_RINGS] = [300, 3000];
const AIM_ERROR = 1.5;
const EQUATOR_KM = 40075;

function radiusScale(map, top, places) {
  const largest = Math.min(26, Math.max(16, map.getSize().x / 26));
  // Among thousands of places, all with few posts, large circles would hide the map.
  const scale = largest / Math.sqrt(Math.max(top, LEAST_TOP_COUNT, places / PLACES_A_TOP_COUNT));
  return (count) => Math.max(SMALLEST_RADIUS, scale * Math.sqrt(count));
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
    if (x > -radius && y > -radius && x < size.x + radius && y < size.y + radius)
      circles.push({ place, x, y, radius });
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

  if (circles.length > MOST_DRAWN) pen.drawImage(stamped(circles, width, height), 0, 0);
  for (const circle of circles.slice(0, MOST_DRAWN)) {
    if (circle.radius > LARGEST_DOT) disc(pen, circle, `${ACCENT}59`, "#ffffff99", 1);
    else disc(pen, circle, `${ACCENT}${circles.length > CROWD ? "66" : "a6"}`);
  }
  // An outline over the dots keeps the large circles whole where places crowd.
  for (const circle of circles.slice(0, OUTLINED))
    if (circle.radius > LARGEST_DOT) disc(pen, circle, null, "#9a3412b3", 1);
  if (own) {
    disc(pen, { ...own, radius: Math.max(own.radius, 5) + 2 }, null, "#fff", 2);
    disc(pen, { ...own, radius: Math.max(own.radius, 5) }, `${CHOSEN}80`, CHOSEN, 2);
  }
}

/** Sets the pixels of the circles that are not drawn, which is many times as fast. */
function stamped(circles, width, height) {
  const canvas = element("canvas", { width, height });
  const layers = new Uint8ClampedArray(width * height);
  const widest = new Uint8Array(width * height); // of the circles that are centred on each pixel
  const smallest = circles.length > SWARM ? 1 : 2;
  for (let each = MOST_DRAWN; each < circles.length; each++) {
    const circle = circles[each];
    const x = Math.floor(circle.x) | 0;
    const y = Math.floor(circle.y) | 0;
    if (x < 0 || y < 0 || x >= width || y >= height) continue;
    const reach = circle.radius > SMALLEST_RADIUS ? circle.radius | 0 : smallest;
    if (widest[y * width + x] >= reach) continue;
    widest[y * width + x] = reach;
    for (let row = Math.max(0, y - reach); row <= y + reach && row < height; row++) {
      const half = Math.floor(Math.sqrt(reach * reach + reach - (row - y) * (row - y)));
      const end = row * width + Math.min(width - 1, x + half);
      for (let at = row * width + Math.max(0, x - half); at <= end; at++) layers[at]++;
    }
  }
  const [red, green, blue] = ACCENT.match(/\w\w/g).map((hex) => parseInt(hex, 16));
  // Never quite opaque, so that the base map shows through a crowd.
  const shades = Uint8Array.from(
    { length: 256 },
    (_, count) => [red, green, blue, 150 * (1 - 0.4 ** (count >> 2))][count & 3],
  );
  const palette = new Uint32Array(shades.buffer);
  const image = new ImageData(width, height);
  const pixels = new Uint32Array(image.data.buffer);
  for (let at = 0; at < layers.length; at++)
    if (layers[at]) pixels[at] = palette[Math.min(layers[at], palette.length - 1)];
  canvas.getContext("2d").putImageData(image, 0, 0);
  return canvas;
}

/** How far each location may be off, where that is wider than its circle. */
function drawRings(pen, map, circles, own) {
  const world = 256 * 2 ** map.getZoom();
  const widest = Math.min(map.getSize().x, map.getSize().y) / 2;
  const reach = ({ place }) =>
    ((place.radius_km ?? 0) * world) / (EQUATOR_KM * Math.cos((place.lat * Math.PI) / 180));
  const ringed = circles
    .slice(0, TRIED_RINGS)
    .filter((circle) => reach(circle) > circle.radius + 2 && reach(circle) < widest);
  for (const circle of ringed.slice(0, MOST_RINGS))
    disc(pen, { ...circle, radius: reach(circle) }, null, `${ACCENT}59`, 1);
  if (own) disc(pen, { ...own, radius: Math.min(reach(own), 20 * widest) }, `${CHOSEN}14`, CHOSEN, 1.5);
}

function disc(pen, { x, y, radius }, fill, stroke, lineWidth) {
  Object.assign(pen, { fillStyle: fill, strokeStyle: stroke, lineWidth });
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  if (fill) pen.fill();
  if (stroke) pen.stroke();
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
