// The posts' texts. They stay packed until they are shown.

const CACHED_RUNS = 120;
const NEWLINE = 10;

async function loadTexts(postCount) {
  const { runs, counts, steps, reach, ids } = embedded("texts");
  const total = counts.reduce((sum, count) => sum + count, 0);
  const slots = new Int32Array(postCount).fill(-1);
  const stepsToPosts = await unpackedColumn(steps, total);
  for (let slot = 0, post = 0; slot < total; slot++) {
    post = (post + stepsToPosts[slot]) % postCount;
    slots[post] = slot;
  }
  let end = 0;
  const ends = counts.map((count) => (end += count));
  const cache = new Map();

  function run(at) {
    const items = cache.get(at) ?? inflated(runs[at]);
    cache.delete(at);
    cache.set(at, items);
    if (cache.size > CACHED_RUNS) cache.delete(cache.keys().next().value);
    return items;
  }

  /** A piece is plain text, or a mention's position in its post and its words. */
  const shaped = ([id, author, time, ...pieces]) => ({ id, author, time, pieces });

  return {
    total,
    areCut: reach !== null,
    hasAllIds: total === postCount || ids.length > 0,
    has: (post) => slots[post] >= 0,
    async of(post) {
      if (slots[post] < 0) return null;
      const at = firstAtLeast(ends, slots[post] + 1);
      if (typeof runs[at] !== "string") return shaped(runs[at]);
      return shaped(itemAt(await run(at), slots[post] - (ends[at - 1] ?? 0)));
    },
    /** A function from a post to its text, or to its id alone. */
    async all() {
      const [items, allIds] = await Promise.all([unpackedList(runs), unpackedList(ids)]);
      return (post) => (slots[post] < 0 ? { id: allIds[post]?.[0] } : shaped(items[slots[post]]));
    },
  };
}

/** A run is a JSON list with one item on each line, so the others need no parsing. */
function itemAt(bytes, line) {
  let start = 1;
  while (line--) start = bytes.indexOf(NEWLINE, start) + 1;
  const end = bytes.indexOf(NEWLINE, start);
  return JSON.parse(new TextDecoder().decode(bytes.subarray(start, end < 0 ? -1 : end - 1)));
}

/** The first position in a sorted list whose value is at least this. */
function firstAtLeast(sorted, value) {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (sorted[middle] < value) low = middle + 1;
    else high = middle;
  }
  return low;
}
