// Calendar periods in UTC. Times are seconds since 1970, and a period ends before its `end`.

const DAY = 86400;
const YEAR = 365.25 * DAY;
const FIRST_MONDAY = 4 * DAY;
// `digits` is how much of "2024-01-31 10:00:00" names a bar.
const STEPS = [
  { name: "second", seconds: 1, digits: 19 },
  { name: "10 seconds", seconds: 10, digits: 19 },
  { name: "minute", seconds: 60, digits: 16 },
  { name: "10 minutes", seconds: 600, digits: 16 },
  { name: "hour", seconds: 3600, digits: 16 },
  { name: "6 hours", seconds: DAY / 4, digits: 16 },
  { name: "day", seconds: DAY, digits: 10 },
  { name: "week", seconds: 7 * DAY, digits: 10, origin: FIRST_MONDAY },
  { name: "month", seconds: YEAR / 12, digits: 7, months: 1 },
  { name: "year", seconds: YEAR, digits: 4, months: 12 },
  { name: "decade", seconds: 10 * YEAR, digits: 4, months: 120 },
  { name: "500 years", seconds: 500 * YEAR, digits: 4, months: 6000 },
];

const timeText = (seconds, digits = 19) =>
  new Date(seconds * 1000).toISOString().slice(0, digits).replace("T", " ");

/** Unlike `Date.UTC`, this does not move the year 1 to 1901. */
function secondsAt(year, month = 1, day = 1, hour = 0, minute = 0, second = 0) {
  const date = new Date(0);
  date.setUTCFullYear(year, month - 1, day);
  return date.setUTCHours(hour, minute, second) / 1000;
}

/** All of "2024", "2024-01", "2024-01-31" or "2024-01-31 10:00". Null for anything else. */
function periodNamed(text) {
  const found = /^(\d{4})(?:[-/](\d\d?)(?:[-/](\d\d?)(?:[T ]+(\d\d?)(?::(\d\d)(?::(\d\d))?)?Z?)?)?)?$/.exec(
    text.trim(),
  );
  if (!found) return null;
  const parts = found.slice(1).filter(Boolean).map(Number);
  const start = secondsAt(...parts);
  const isReal = timeText(start)
    .split(/\D/)
    .every((part, at) => at >= parts.length || Number(part) === parts[at]);
  return isReal ? { start, end: secondsAt(...parts.slice(0, -1), parts.at(-1) + 1) } : null;
}

/** The edges of the shortest bars that cover these times in about so many. */
function barEdges(first, last, most, leastSeconds) {
  const step = STEPS.find(({ seconds }) => seconds >= leastSeconds && (last - first) / seconds < most) ?? STEPS.at(-1);
  const { seconds, months, origin = 0 } = step;
  const date = new Date(first * 1000);
  const firstBar = months
    ? Math.floor((12 * date.getUTCFullYear() + date.getUTCMonth()) / months)
    : Math.floor((first - origin) / seconds);
  const edge = (bar) => (months ? secondsAt(0, 1 + bar * months) : origin + bar * seconds);
  const edges = [edge(firstBar)];
  while (edges.at(-1) <= last) edges.push(edge(firstBar + edges.length));
  return { step, edges };
}

/** The first and the last of these sorted times, but for strays such as 1970. */
function usualTimes(times) {
  let [low, high] = [-Infinity, Infinity];
  // A few are strays if they lie far out; more are if they lie very far out.
  for (const [share, spans, least] of [
    [0.01, 2, times.length < 20 ? YEAR : 30 * DAY],
    [0.3, 30, 10 * YEAR],
  ]) {
    const skipped = Math.min(Math.ceil(share * times.length), times.length >> 1);
    const last = times[Math.max(skipped, times.length - 1 - skipped)];
    const reach = Math.max(least, spans * (last - times[skipped]));
    [low, high] = [Math.max(low, times[skipped] - reach), Math.min(high, last + reach)];
  }
  return [times[firstAtLeast(times, low)], times[firstAtLeast(times, high + 1) - 1]];
}
