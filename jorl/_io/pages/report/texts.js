// The posts' texts. They stay packed until they are shown.

const CACHED_RUNS = 120;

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
    const items = cache.get(at) ?? unpackedRun(runs[at]);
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
      return shaped((await run(at))[slots[post] - (ends[at - 1] ?? 0)]);
    },
    /** A function from a post to its text, or to its id alone. */
    async all() {
      const [items, allIds] = await Promise.all([unpackedList(runs), unpackedList(ids)]);
      return (post) => (slots[post] < 0 ? { id: allIds[post]?.[0] } : shaped(items[slots[post]]));
    },
  };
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
