// The posts of the selection, or of the chosen place or name: all, or a fair sample, in time order.

const POSTS_AT_FIRST = 30;
const MOST_POSTS = 1920;
const FEWEST_POSTS = 10; // with fewer texts than this, posts are listed without theirs
const CANDIDATES_A_SLICE = 40;
const GOLDEN_RATIO = (Math.sqrt(5) - 1) / 2;
const LONGEST_POST = 2000;
const LISTED_WORDINGS = 5;

let postsWanted = POSTS_AT_FIRST;
let latestListing = 0;

/**
 * Positions in the list: one from each of `count` equal slices of it, and both of its ends. The rank
 * of confidence that is taken from a slice steps by the golden ratio, which spreads most evenly.
 */
function spreadOver(list, count, isUsable) {
  const slices = Array.from({ length: count }, () => []);
  for (let at = 0, before = 0; at < list.length; before += data.weights[list.posts[at++]]) {
    if (isUsable(list.posts[at])) slices[Math.floor((before * count) / list.total)].push(at);
  }
  if (slices.reduce((sum, slice) => sum + slice.length, 0) <= count) return slices.flat();
  return slices
    .filter((slice) => slice.length)
    .map((slice, at, all) => {
      if (at === 0 || at === all.length - 1) return slice.at(at ? -1 : 0);
      const stride = Math.ceil(slice.length / CANDIDATES_A_SLICE);
      const confidence = (position) => data.confidences[list.surest[position]];
      const candidates = slice
        .filter((_, each) => each % stride === 0)
        .sort((a, b) => confidence(a) - confidence(b));
      return candidates[Math.floor(((at * GOLDEN_RATIO) % 1) * candidates.length)];
    });
}

function sampleOf(list) {
  const readable = spreadOver(list, postsWanted, texts.has);
  if (readable.length >= FEWEST_POSTS) return readable;
  return [...new Set([...readable, ...spreadOver(list, FEWEST_POSTS, () => true)])].sort((a, b) => a - b);
}

async function showPosts() {
  const listing = ++latestListing;
  const { posts: list, chosen } = shown;
  const sample = sampleOf(list);
  let readable = 0;
  for (let at = 0; at < list.length; at++) readable += texts.has(list.posts[at]);
  showHeading();
  byId("sample").replaceChildren(...samplePhrase(list, sample.length, readable));
  byId("more-posts").hidden = readable <= postsWanted || postsWanted >= MOST_POSTS;
  byId("posts").replaceChildren();
  byId("posts").ariaBusy = "true";
  const read = await Promise.all(sample.map((at) => texts.of(list.posts[at])));
  if (listing !== latestListing) return;
  byId("posts").replaceChildren(
    ...sample.map((at, each) => postItem(list.posts[at], list.surest[at], read[each], chosen)),
  );
  byId("posts").ariaBusy = "false";
}

function samplePhrase(list, count, readable) {
  if (!list.length) {
    if (!isFiltered() && state.tab === "unlinked") return ["No post has an unlinked name."];
    if (!isFiltered()) {
      const names = shown.selection.unlinked.length;
      const open = element("button", { onclick: openUnlinked }, `Show ${counted(names, "unlinked name")}`);
      return ["No post has a place on the map. ", names ? open : ""];
    }
    const clear = element("button", { onclick: clearFilters }, "Clear filters");
    return [shown.chosen ? "None of its posts passes the filters. " : "No post passes the filters. ", clear];
  }
  const kept =
    readable < list.length
      ? ` The report holds the ${readable === 1 ? "text" : "texts"} of ${readable ? number(readable) : "none"}.`
      : "";
  const isTimed = list.posts[0] < data.times.length;
  if (count === list.total)
    return [count === 1 ? `1 post.${kept}` : `All ${postCount(list)}, in ${isTimed ? "time" : "file"} order.${kept}`];
  const order = isTimed ? "time and confidence, in time order" : "the file and confidence";
  return [`${number(count)} of ${postCount(list)}, spread over ${order}.${kept}`];
}

function openUnlinked() {
  change({ tab: "unlinked" });
  byId("tab-unlinked").focus();
}

function showHeading() {
  const { chosen, posts } = shown;
  const all = state.tab === "unlinked" ? "Posts with an unlinked name" : "Posts";
  byId("chosen").replaceChildren(chosen ? isolated(chosen.name) : all);
  byId("unchoose").hidden = !chosen;
  byId("behind").classList.toggle("open", Boolean(chosen));
  const missing = state.place || state.name;
  byId("about").replaceChildren(
    ...(chosen ? aboutSense(chosen) : missing ? ["This report has no ", isolated(missing), "."] : []),
  );
  const wordings = posts.wordings ?? [];
  const isPlain = wordings.every(([name]) => wordsOf(name) === chosen.name);
  const phrases = wordings
    .slice(0, LISTED_WORDINGS)
    .flatMap(([name, count]) => [", ", isolated(wordsOf(name)), `\u00a0(${number(count)})`]);
  const rest =
    wordings.length > LISTED_WORDINGS
      ? ` and ${counted(wordings.length - LISTED_WORDINGS, "other way")}`
      : "";
  byId("written").replaceChildren(...(isPlain ? [] : ["Written as ", ...phrases.slice(1), rest]));
}

function aboutSense(sense) {
  if (sense.isUnlinked)
    return ["Linked to no row of the gazetteer. A rule can give it one, or say that it is no place."];
  const radius = sense.radius_km ? [` · radius ${radiusText(sense.radius_km)}`] : [];
  const id = sense.id ? [sense.method ? " · from " : " · ", element("code", {}, isolated(sense.id))] : [];
  return [...detailsOf(sense), ...radius, ...id];
}

/** Circles on one spot cannot be told apart by a click, so they are offered by name. */
function showNearby(places, total) {
  byId("nearby-label").hidden = places.length < 2;
  byId("nearby-count").textContent =
    `${counted(total, "place")} on this spot${total > places.length ? ", the top ones" : ""}:`;
  byId("nearby").replaceChildren(
    ...places.map((place) => {
      const text = `${place.name} (${place.kind}): ${number(shown.selection.counts[place.at])}`;
      return element("option", { value: place.at, selected: place === shown.chosen }, text);
    }),
  );
}

function postItem(post, surest, text, chosen) {
  const first = data.starts[post];
  const mark = ([position, words]) => {
    const mention = first + position;
    const sense = data.senses[senseOf(mention)];
    const passes = shown.selection.passes[mention];
    const className = !passes ? "filtered" : sense === chosen ? "chosen" : sense.isUnlinked ? "unlinked" : "";
    const name = !sense || sense.isUnlinked ? "not on the map" : shortName(sense);
    const title = `${name}, confidence ${confidenceOf(mention)}${passes || !sense ? "" : ", filtered out"}`;
    return element("mark", { className, title }, words);
  };
  const pieces = text
    ? around(text.pieces, (position) => senseOf(first + position) === senseOf(surest))
    : [[surest - first, wordsOf(data.names[surest])]];
  const body = postElement({}, ...pieces.map((piece) => (typeof piece === "string" ? piece : mark(piece))));
  if (!text) body.append(element("i", { className: "quiet" }, " (the text is not kept)"));
  const time = post < data.times.length ? timeText(data.times[post]) : text?.time;
  const details = [time, `confidence ${confidenceOf(surest)}`, text?.author, text?.id && `id ${text.id}`];
  return element("li", {}, body, element("small", {}, ...joined(details, " · ")));
}

/** Of a long text's many passages, those from the wanted mention on. */
function around(pieces, isWanted) {
  const length = (piece) => (typeof piece === "string" ? piece : piece[1]).length;
  if (pieces.reduce((sum, piece) => sum + length(piece), 0) <= 2 * LONGEST_POST) return pieces;
  const start = Math.max(0, pieces.findIndex((piece) => typeof piece !== "string" && isWanted(piece[0])) - 1);
  let [end, room] = [start, LONGEST_POST / 2];
  while (end < pieces.length && (room > 0 || end < start + 3)) room -= length(pieces[end++]);
  return [start ? "[…] " : "", ...pieces.slice(start, end), end < pieces.length ? " […]" : ""];
}
