// Unpacks what `jorl/_io/writers/map_data` wrote. The files of this folder make one module.
// A post is a position in the columns, in time order. A sense is a place or an unlinked name.

const LEFT_OUT = -1;
const AREA_LEVELS = 3; // country, state, county

function embedded(id) {
  const value = JSON.parse(byId(id).textContent);
  byId(id).remove(); // or the browser would hold it twice
  return value;
}

/** A `Response` around the stream would be shorter, but slower. */
async function inflated(base64) {
  const bytes = Uint8Array.fromBase64?.(base64) ?? Uint8Array.from(atob(base64), (x) => x.charCodeAt(0));
  const source = new ReadableStream({
    start(stream) {
      stream.enqueue(bytes);
      stream.close();
    },
  });
  const reader = source.pipeThrough(new DecompressionStream("deflate")).getReader();
  const chunks = [];
  for (let chunk; (chunk = (await reader.read()).value);) chunks.push(chunk);
  if (chunks.length === 1) return chunks[0];
  const whole = new Uint8Array(chunks.reduce((sum, chunk) => sum + chunk.length, 0));
  let at = 0;
  for (const chunk of chunks) {
    whole.set(chunk, at);
    at += chunk.length;
  }
  return whole;
}

const unpackedRun = async (run) =>
  typeof run === "string" ? JSON.parse(new TextDecoder().decode(await inflated(run))) : [run];
const unpackedList = async (runs) => (await Promise.all(runs.map(unpackedRun))).flat();

async function unpackedColumn(base64, length, Type = Uint32Array) {
  const bytes = await inflated(base64);
  const values = new Type(length);
  for (let start = 0, unit = 1; start < bytes.length; start += length, unit *= 256) {
    for (let at = 0; at < length; at++) values[at] += bytes[start + at] * unit;
  }
  return values;
}

async function loadData() {
  const { columns, ...report } = embedded("report");
  const [places, wordings, times, weights, sizes, names, confidences] = await Promise.all([
    unpackedList(report.places),
    unpackedList(report.wordings),
    unpackedColumn(columns.timeSteps, columns.timed, Float64Array),
    unpackedColumn(columns.weights, columns.posts),
    unpackedColumn(columns.sizes, columns.posts),
    unpackedColumn(columns.names, columns.mentions),
    unpackedColumn(columns.confidences, columns.mentions, Uint16Array),
  ]);
  for (let at = 0; at < times.length; at++) times[at] += at ? times[at - 1] : columns.firstTime;
  const starts = new Uint32Array(columns.posts + 1); // of each post's mentions
  for (let at = 0; at < sizes.length; at++) starts[at + 1] = starts[at] + sizes[at];
  const { senses, senseOfName } = numberedSenses(places, wordings);
  const areas = gatheredAreas(places);
  const data = { places, wordings, senses, senseOfName, areas, times, weights, starts, names, confidences };
  return { ...report, ...data, postCount: columns.posts };
}

/** The places, then the unlinked names, whose spellings count as one. */
function numberedSenses(places, wordings) {
  const senses = [...places];
  const senseOfName = new Int32Array(1 + places.length + wordings.length).fill(LEFT_OUT);
  places.forEach((place, at) => (place.at = senseOfName[1 + at] = at));
  const unlinked = new Map();
  wordings.forEach(([place, words], at) => {
    const key = place < 0 && (folded(words) || words);
    if (key && !unlinked.has(key)) {
      unlinked.set(key, senses.length);
      senses.push({ name: words, key, at: senses.length, isUnlinked: true });
    }
    senseOfName[1 + places.length + at] = key ? unlinked.get(key) : place;
  });
  return { senses, senseOfName };
}

/** Gives each place its `areas`: its country, state and county, each null where unknown. */
function gatheredAreas(places) {
  const [areas, known] = [new Map(), new Map()];
  for (const place of places) {
    const whole = `${place.country}|${place.admin1}|${place.admin2}`;
    if ((place.areas = known.get(whole))) continue;
    const names = [place.country_name ?? place.country, place.admin1, place.admin2];
    const path = [place.country, place.admin1, place.admin2];
    place.areas = names.map((name, level) => {
      if (!name) return null;
      const key = path.slice(0, level + 1).join("|");
      if (!areas.has(key)) {
        const holders = names.slice(0, level).filter(Boolean).reverse();
        const code = [place.country, place.admin1_code, place.admin2_code][level];
        areas.set(key, { key, name, level, holders, code, path: names.slice(0, level + 1), at: areas.size });
      }
      return areas.get(key);
    });
    known.set(whole, place.areas);
  }
  return areas;
}

const pointKey = ({ name, lat, lon, radius_km }) => `${name}@${lat},${lon},${radius_km ?? ""}`;

/** What names a place in the address: its id, unless it is no row or another row has that id too. */
const placeKey = (place) => (placeWithKey(place.id ?? "") === place ? place.id : pointKey(place));
const placeWithKey = (key) =>
  data.places.find(
    (place) => (place.id === key && !place.method) || (key.startsWith(place.name) && pointKey(place) === key),
  );

const senseOf = (mention) => data.senseOfName[data.names[mention]];
const confidenceOf = (mention) => data.confidences[mention] / data.confidenceSteps;

/** The words that a post used, by their number in `data.names`. */
const wordsOf = (name) => data.places[name - 1]?.name ?? data.wordings[name - 1 - data.places.length]?.[1];
