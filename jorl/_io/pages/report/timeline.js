// The posts over time. Choosing bars filters by their period, which the timeline then spreads out.

const PIXELS_A_BAR = 7;
const STRAY_BAR_PIXELS = 22; // with its margin, as in report.css
const PIXELS_A_DIGIT = 7;

let bars = [];
let timelineWidth = 0; // asking for it at each change would lay the page out once more
let anchorBar = null; // where a drag, or Shift with the arrows, began

/** Bars over the chosen period, or over the usual times with one more at each end for strays. */
function timelineBars(width) {
  const [start, end] = periodOf(state);
  const { times } = data;
  const inside = times.subarray(firstAtLeast(times, start), firstAtLeast(times, end));
  if (!inside.length) return { bars: [] };
  const usual = usualTimes(inside);
  // A period that runs far past its posts would squeeze them.
  const spare = Math.max(usual[1] - usual[0], DAY);
  const first = start >= usual[0] - spare ? start : usual[0];
  const last = end <= usual[1] + spare ? end - 1 : usual[1];
  const most = Math.max(32, Math.min(120, width / PIXELS_A_BAR));
  const areDates = times.every((time) => time % DAY === 0); // with no time of day
  const { step, edges } = barEdges(first, last, most, areDates ? DAY : 1);
  const bar = (from, to, stray) => {
    const isCut = from < start || to > end;
    return { start: Math.max(from, start), end: Math.min(to, end), digits: isCut ? 19 : step.digits, stray };
  };
  const strays = (from, to, side) => [{ ...bar(from, to, side), digits: 19 }];
  return {
    step,
    bars: [
      ...(inside[0] < edges[0]
        ? strays(inside[0], inside[firstAtLeast(inside, edges[0]) - 1] + 1, "earlier")
        : []),
      ...edges.slice(1).map((edge, at) => bar(edges[at], edge)),
      ...(inside.at(-1) >= edges.at(-1)
        ? strays(inside[firstAtLeast(inside, edges.at(-1))], inside.at(-1) + 1, "later")
        : []),
    ],
  };
}

function countsByBar(list) {
  const counts = bars.map(() => 0);
  let [bar, untimed] = [0, 0];
  for (let at = 0; at < list.length; at++) {
    const post = list.posts[at];
    if (post >= data.times.length) {
      untimed += data.weights[post];
      continue;
    }
    while (data.times[post] >= bars[bar].end) bar++;
    counts[bar] += data.weights[post];
  }
  return { counts, untimed };
}

/** The shortest `from` and `to` that name exactly these bars' period. */
function periodText(first, last) {
  const named = (digits) => ({ from: timeText(first.start, digits), to: timeText(last.end - 1, digits) });
  const isExact = ({ from, to }) =>
    periodNamed(from)?.start === first.start && periodNamed(to)?.end === last.end;
  const fewest = Math.min(first.digits, last.digits, 10);
  return (
    [4, 7, 10, 16]
      .filter((digits) => digits >= fewest)
      .map(named)
      .find(isExact) ?? named(19)
  );
}

function showTimeline() {
  const hasPeriod = Boolean(state.from || state.to);
  byId("timeline").hidden = !data.times.length && !hasPeriod;
  if (byId("timeline").hidden) return;
  const { selection, chosen, posts } = shown;
  const width = (timelineWidth ||= byId("bars").clientWidth);
  const timeline = timelineBars(width);
  bars = timeline.bars;
  const { counts, untimed } = countsByBar(selection.placed);
  const own = posts === selection.placed ? null : countsByBar(posts).counts;
  const top = Math.max(0, ...[counts, own ?? []].flatMap((each) => each.filter((_, at) => !bars[at].stray)));
  const ownName = chosen?.name ?? "an unlinked name";
  const hadFocus = byId("bars").contains(document.activeElement);
  const buttons = barButtons(bars.length);
  bars.forEach((bar, at) => {
    const { from, to } = periodText(bar, bar);
    const title = `${from === to ? from : `${from} to ${to}`}: ${counted(counts[at], "post")}${own ? `; ${number(own[at])} with ${ownName}` : ""}`;
    Object.assign(buttons[at], { title, ariaLabel: title, tabIndex: at ? -1 : 0, className: bar.stray ?? "" });
    [counts[at], own?.[at]].forEach((count, fill) => {
      const height = count ? `max(2px, ${Math.min(100, (100 * count) / Math.max(top, 1))}%)` : "0";
      buttons[at].children[fill].style.height = height;
    });
  });
  if (hadFocus) (buttons[0] ?? byId("from")).focus({ preventScroll: true });
  anchorBar = null;
  showTicks(width, timeline.step);

  const peak = element("small", {}, ` UTC, at most ${number(top)}`);
  byId("step").replaceChildren(
    ...(bars.length ? [`Posts by ${timeline.step.name}`, peak] : ["No posts in this period"]),
  );
  for (const [id, time] of [
    ["from", data.times[0]],
    ["to", data.times.at(-1)],
  ]) {
    Object.assign(byId(id), { value: state[id], placeholder: timeText(time ?? 0, 10), ariaInvalid: "false" });
  }
  byId("all-time").disabled = !hasPeriod;
  const strays = bars.flatMap((bar, at) =>
    bar.stray && counts[at] ? [`${counted(counts[at], "post")} far ${bar.stray}, in the striped bar.`] : [],
  );
  byId("period-note").replaceChildren(
    ...(own ? [element("span", { className: "own" }, "In blue: ", isolated(ownName), ". ")] : []),
    [
      ...strays,
      untimed && `${counted(untimed, "post")} with no time.`,
      hasPeriod && data.times.length < data.postCount && "Posts with no time are filtered out.",
      periodOf(state)[0] >= periodOf(state)[1]
        ? "The period ends before it starts."
        : "Click or drag to choose a period.",
    ]
      .filter(Boolean)
      .join(" "),
  );
}

/** Those that are there stay, as new ones take longer to lay out. */
function barButtons(count) {
  const holder = byId("bars");
  while (holder.children.length > count) holder.lastChild.remove();
  while (holder.children.length < count) holder.append(element("button", {}, element("i", {}), element("i", {})));
  return [...holder.children];
}

function showTicks(width, step) {
  const inner = bars.filter((bar) => !bar.stray);
  const each = (width - STRAY_BAR_PIXELS * (bars.length - inner.length)) / inner.length;
  const usual = inner.map((bar, at) => ({ bar, left: (bars[0].stray ? STRAY_BAR_PIXELS : 0) + at * each }));
  const midnights = usual.filter(({ bar }) => bar.start % DAY === 0);
  const [marked, digits] =
    step?.seconds < DAY && midnights.length > 2 ? [midnights, 10] : [usual, step?.digits];
  const every = Math.ceil(marked.length / Math.max(2, Math.floor(width / (PIXELS_A_DIGIT * (digits + 5)))));
  const ticks = marked
    .filter(({ left }, at) => at % every === 0 && left < width - PIXELS_A_DIGIT * digits)
    .map(({ bar, left }) => {
      const tick = element("span", {}, timeText(bar.start, digits));
      tick.style.left = `${left}px`;
      return tick;
    });
  byId("ticks").replaceChildren(...ticks);
}

function listenToTimeline() {
  const holder = byId("bars");
  const position = (button) => [...holder.children].indexOf(button);
  const barAt = ({ clientX }) =>
    Math.max(
      0,
      [...holder.children].findLastIndex((bar) => bar.getBoundingClientRect().left <= clientX),
    );
  const span = (at) => [anchorBar ?? at, at].sort((a, b) => a - b);
  const mark = (at) => {
    const [first, last] = anchorBar === null ? [] : span(at);
    [...holder.children].forEach((bar, each) =>
      bar.classList.toggle("picked", each >= first && each <= last),
    );
  };
  const pick = (at) => {
    const [first, last] = span(at);
    anchorBar = null;
    mark();
    change(periodText(bars[first], bars[last]));
  };
  let [focused, isDragging] = [0, false];
  holder.addEventListener("pointerdown", (event) => {
    if (event.button || !bars.length) return;
    holder.setPointerCapture(event.pointerId);
    isDragging = true;
    mark((anchorBar = barAt(event)));
  });
  holder.addEventListener("pointermove", (event) => isDragging && mark(barAt(event)));
  holder.addEventListener("pointerup", (event) => isDragging && pick(barAt(event)));
  holder.addEventListener("lostpointercapture", () => {
    [isDragging, anchorBar] = [false, null];
    mark();
  });
  // A keyboard or a screen reader clicks with no pointer.
  holder.addEventListener(
    "click",
    ({ target, detail }) => !detail && position(target) >= 0 && pick(position(target)),
  );
  holder.addEventListener("keydown", ({ target }) => (focused = position(target)));
  roveFocus(holder, "button", (button, { shiftKey }) => {
    anchorBar = shiftKey ? (anchorBar ?? focused) : null;
    mark(position(button));
  });
  for (const id of ["from", "to"]) {
    byId(id).addEventListener("change", ({ target }) => {
      const isValid = !target.value.trim() || periodNamed(target.value);
      target.ariaInvalid = String(!isValid);
      if (isValid) change({ [id]: target.value.trim() });
      else
        byId("period-note").replaceChildren(
          element(
            "span",
            { role: "alert" },
            "Write a time as 2024, 2024-01, 2024-01-31 or 2024-01-31 10:00.",
          ),
        );
    });
  }
  byId("all-time").addEventListener("click", () => {
    change({ from: "", to: "" });
    holder.firstChild?.focus({ preventScroll: true });
  });
  new ResizeObserver(() => timelineWidth !== (timelineWidth = holder.clientWidth) && showTimeline()).observe(
    holder,
  );
}
