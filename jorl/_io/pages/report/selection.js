// Applies the filters. All that the page shows or downloads is counted from the one selection.

/**
 * `passes` marks the mentions, and `counts` has each sense's posts. `placed` and `unplaced` hold the
 * posts with a place and with an unlinked name that pass.
 */
function select(filters) {
  const { places, senses, starts, weights, names, senseOfName, confidences } = data;
  const found = matches(filters.search);
  const fits = placeFilter(filters);
  const isInside = new Uint8Array(senses.length);
  const isWanted = found.slice();
  for (let at = 0; at < places.length; at++) {
    isInside[at] = !fits || fits(places[at]);
    if (!isInside[at]) isWanted[at] = NO_MATCH;
  }
  const least = Math.round(Number(filters.confidence) * data.confidenceSteps);
  const passes = new Uint8Array(names.length);
  const counts = new Uint32Array(senses.length);
  const lastPost = new Int32Array(senses.length).fill(-1);
  const [placed, unplaced] = [new PostList(), new PostList()];
  const [first, end] = postRange(filters);
  for (let post = first; post < end; post++) {
    // An unlinked name has no area or kind, so it goes by the places in its post.
    let hasFittingPlace = !fits;
    for (let at = starts[post]; !hasFittingPlace && at < starts[post + 1]; at++) {
      const sense = senseOfName[names[at]];
      hasFittingPlace = sense !== LEFT_OUT && confidences[at] >= least && isInside[sense] === 1;
    }
    if (!hasFittingPlace) continue;
    for (let at = starts[post]; at < starts[post + 1]; at++) {
      const sense = senseOfName[names[at]];
      if (sense === LEFT_OUT || confidences[at] < least || !isWanted[sense]) continue;
      passes[at] = 1;
      (sense < places.length ? placed : unplaced).add(post, at);
      if (lastPost[sense] !== post) counts[sense] += weights[post];
      lastPost[sense] = post;
    }
  }
  const ranked = (from, to) => rankedSenses(counts, from, to);
  return {
    passes,
    counts,
    found,
    placed,
    unplaced,
    places: ranked(0, places.length),
    unlinked: ranked(places.length, senses.length),
  };
}

/** Posts in time order, each with its surest mention of those that were added. */
class PostList {
  posts = new Int32Array(data.postCount);
  surest = new Int32Array(data.postCount);
  length = 0;
  total = 0; // of the posts that they stand for
  mentions = 0;
  isEstimate = false;

  add(post, mention) {
    const weight = data.weights[post];
    this.mentions += weight;
    if (this.length && this.posts[this.length - 1] === post) {
      const last = this.length - 1;
      if (data.confidences[mention] > data.confidences[this.surest[last]]) this.surest[last] = mention;
      return;
    }
    this.posts[this.length] = post;
    this.surest[this.length++] = mention;
    this.total += weight;
    if (weight > 1) this.isEstimate = true;
  }
}

/** Those with a count, highest first. Numbers sort several times as fast as objects do. */
function rankedSenses(counts, from, to) {
  const size = counts.length;
  const keys = new Float64Array(to - from);
  let length = 0;
  for (let at = from; at < to; at++) if (counts[at]) keys[length++] = counts[at] * size + (size - 1 - at);
  keys.subarray(0, length).sort();
  const ranked = [];
  while (length--) ranked.push(data.senses[size * (Math.floor(keys[length] / size) + 1) - 1 - keys[length]]);
  return ranked;
}

/** Null if every place fits. */
function placeFilter({ area, kind, box }) {
  if (!area && !kind && !box) return null;
  const wanted = data.areas.get(area);
  const [west, south, east, north] = numbersIn(box, 4) ?? [-180, -90, 180, 90];
  return (place) =>
    (!area || (wanted !== undefined && place.areas[wanted.level] === wanted)) &&
    (!kind || place.kind === kind) &&
    place.lat >= south &&
    place.lat <= north &&
    (west <= east ? place.lon >= west && place.lon <= east : place.lon >= west || place.lon <= east);
}

const periodOf = ({ from, to }) => [periodNamed(from)?.start ?? -Infinity, periodNamed(to)?.end ?? Infinity];

function postRange(filters) {
  if (!filters.from && !filters.to) return [0, data.postCount];
  return periodOf(filters).map((time) => firstAtLeast(data.times, time));
}

/** Calls `visit` with the post, the position and the sense of each of their mentions that passes. */
function forEachMention({ passes }, list, visit) {
  const { starts, names, senseOfName } = data;
  for (let index = 0; index < list.length; index++) {
    const post = list.posts[index];
    for (let at = starts[post]; at < starts[post + 1]; at++)
      if (passes[at]) visit(post, at, senseOfName[names[at]]);
  }
}

/** Its posts in the selection, and how many of them use each wording. */
function postsOf(selection, sense) {
  const [list, wordings, lastPost] = [new PostList(), new Map(), new Map()];
  forEachMention(selection, sense.isUnlinked ? selection.unplaced : selection.placed, (post, at, own) => {
    if (own !== sense.at) return;
    list.add(post, at);
    const name = data.names[at];
    if (lastPost.get(name) !== post) wordings.set(name, (wordings.get(name) ?? 0) + data.weights[post]);
    lastPost.set(name, post);
  });
  return Object.assign(list, { wordings: [...wordings].sort((a, b) => b[1] - a[1]) });
}

/** The areas of a level, ranked by their posts, and how many posts name a place in none of them. */
function areaCounts(selection, level, list = selection.placed) {
  const none = data.areas.size;
  const areaOf = Int32Array.from(data.places, (place) => place.areas[level]?.at ?? none);
  const [counts, places] = [new Uint32Array(none + 1), new Uint32Array(none + 1)];
  const [lastPost, isSeen] = [new Int32Array(none + 1).fill(-1), new Uint8Array(areaOf.length)];
  forEachMention(selection, list, (post, _, sense) => {
    if (sense >= areaOf.length) return;
    const area = areaOf[sense];
    if (lastPost[area] !== post) counts[area] += data.weights[post];
    if (!isSeen[sense]) places[area]++;
    lastPost[area] = post;
    isSeen[sense] = 1;
  });
  const ranked = [...data.areas.values()]
    .filter(({ at }) => counts[at])
    .sort((a, b) => counts[b.at] - counts[a.at]);
  return { ranked, counts, places, elsewhere: counts[none] };
}
