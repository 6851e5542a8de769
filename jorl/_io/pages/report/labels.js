// Names the top places on the map, where a name covers no other, and shows what the sizes mean.

const LABEL_FONT = "600 12px system-ui, sans-serif";
const LABEL_HEIGHT = 16;
const LONGEST_LABEL = 30;
const PIXELS_A_LABEL = 17_000;
const TRIED_LABELS = 120;
const ALWAYS_NAMED = 10; // these may cover a lesser circle, or stand far off, before they go unnamed
const GAPS = [1, 14, 30, 48]; // from its circle; past the first, a line joins them
const SIDES = [
  [1, 0],
  [-1, 0],
  [0, -1],
  [0, 1],
  [1, -1],
  [-1, -1],
  [1, 1],
  [-1, 1],
];

const ruler = Object.assign(element("canvas", {}).getContext("2d"), { font: LABEL_FONT });
const boxAround = ({ x, y }, reach) => ({
  left: x - reach,
  right: x + reach,
  top: y - reach,
  bottom: y + reach,
});

/** Each label's box, text and circle. `taken` has the boxes of the map's controls. */
function placeLabels(circles, chosen, size, taken) {
  const most = Math.max(ALWAYS_NAMED, Math.min(30, (size.x * size.y) / PIXELS_A_LABEL));
  const tried = [
    ...new Set([...circles.filter(({ place }) => place === chosen), ...circles.slice(0, TRIED_LABELS)]),
  ].filter((circle) => !taken.some((control) => overlaps(control, boxAround(circle, 0))));
  const cores = tried.slice(0, most).map((circle) => boxAround(circle, Math.max(3, circle.radius * 0.6)));
  const margins = tried.slice(0, most).map((circle) => boxAround(circle, circle.radius + 4));
  const labels = [];
  const isFree = (box) =>
    box.left >= 2 &&
    box.top >= 2 &&
    box.right <= size.x - 2 &&
    box.bottom <= size.y - 2 &&
    !taken.some((other) => overlaps(box, other)) &&
    !labels.some((other) => overlaps(box, other));
  tried.forEach((circle, rank) => {
    if (labels.length >= most) return;
    const letters = [...shortName(circle.place)];
    const text =
      letters.length > LONGEST_LABEL ? `${letters.slice(0, LONGEST_LABEL - 1).join("")}…` : letters.join("");
    const width = Math.ceil(ruler.measureText(text).width) + 4;
    const gaps = rank < ALWAYS_NAMED ? GAPS : GAPS.slice(0, 2);
    const free = gaps
      .flatMap((gap) => SIDES.map((side) => boxBeside(circle, side, gap, width)))
      .filter(isFree);
    const clearOf = (some, boxes = free) =>
      boxes.find((each) => !some.some((other) => overlaps(each, other)));
    // Right beside another circle, it would seem to name that one.
    const near = free.filter(({ gap }) => gap <= GAPS[1]);
    const box =
      clearOf(
        margins.filter((_, at) => at !== rank),
        near,
      ) ??
      clearOf(cores) ??
      (rank < ALWAYS_NAMED && clearOf(cores.slice(0, rank)));
    if (box) labels.push({ ...box, text, circle, name: circle.place.name });
  });
  return labels;
}

function boxBeside({ x, y, radius }, [across, down], gap, width) {
  const reach = (Math.max(radius, 4) + gap) / Math.hypot(across, down);
  const anchor = { x: x + across * reach, y: y + down * reach };
  const left = anchor.x + ((across - 1) * width) / 2;
  const top = anchor.y + ((down - 1) * LABEL_HEIGHT) / 2;
  return { left, top, right: left + width, bottom: top + LABEL_HEIGHT, anchor, gap, isApart: gap > GAPS[0] };
}

function drawLabels(holder, canvas, labels, chosen) {
  const pen = Object.assign(canvas.getContext("2d"), {
    strokeStyle: "#1d2733b3",
    fillStyle: "#1d2733",
    lineWidth: 1,
  });
  for (const { circle, anchor, isApart } of labels) {
    // A dot marks which of several overlapping circles has a name, and where to aim.
    if (circle.radius > 5 || isApart) pen.fillRect(circle.x - 1, circle.y - 1, 2, 2);
    if (!isApart) continue;
    pen.beginPath();
    pen.moveTo(circle.x, circle.y);
    pen.lineTo(anchor.x, anchor.y);
    pen.stroke();
  }
  holder.replaceChildren(
    ...labels.map(({ left, top, text, circle }) => {
      const label = element(
        "span",
        { className: circle.place === chosen ? "place-label chosen" : "place-label" },
        isolated(text),
      );
      Object.assign(label.style, {
        left: `${left}px`,
        top: `${top}px`,
        font: LABEL_FONT,
        lineHeight: `${LABEL_HEIGHT}px`,
      });
      return label;
    }),
  );
}

/** The highest of 1, 2, 5, 10, 20 and so on that is at most this. */
function roundedDown(count) {
  const power = 10 ** Math.floor(Math.log10(count));
  return power * [5, 2, 1].find((digit) => digit * power <= count);
}

function drawSizeKey(key, top, radiusOf) {
  key.hidden = !top;
  if (!top) return;
  const counts = [...new Set([top / 25, top / 5, top].map((count) => roundedDown(Math.max(1, count))))];
  const items = counts.map((count) => {
    const circle = element("i", {});
    circle.style.width = circle.style.height = `${2 * radiusOf(count)}px`;
    const isFloor = count > 1 && radiusOf(count) === SMALLEST_RADIUS;
    return element("span", {}, circle, `${isFloor ? "≤ " : ""}${number(count)}`);
  });
  const rings = data.isOfLocations
    ? [element("span", {}, element("i", { className: "ring" }), "radius")]
    : [];
  key.replaceChildren(element("b", {}, "Posts"), ...items, ...rings);
}
