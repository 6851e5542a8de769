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
  const values = new Type(bytes.subarray(0, length));
  for (let start = length, unit = 256; start < bytes.length; start += length, unit *= 256)
    addMultiples(values, bytes.subarray(start, start + length), unit);
  return values;
}

// A long loop is in a function of its own, where the browser optimises it soonest.
function addMultiples(values, bytes, unit) {
  for (let at = 0; at < values.length; at++) values[at] += bytes[at] * unit;
}

function accumulate(values) {
  for (let at = 1; at < values.length; at++) values[at] += values[at - 1];
}

async function loadData() {
  const { columns, ...report } = embedded("report");
  const [rows, wordings, times, weights, sizes, names, confidences] = await Promise.all([
    unpackedList(report.places),
    unpackedList(report.wordings),
    unpackedColumn(columns.timeSteps, columns.timed, Float64Array),
    unpackedColumn(columns.weights, columns.posts),
    unpackedColumn(columns.sizes, columns.posts),
    unpackedColumn(columns.names, columns.mentions),
    unpackedColumn(columns.confidences, columns.mentions, Uint16Array),
  ]);
  times[0] = columns.firstTime;
  accumulate(times);
  const starts = new Uint32Array(columns.posts + 1); // of each post's mentions
  starts.set(sizes, 1);
  accumulate(starts);
  const { places, areas } = unpackedPlaces(rows);
  const { senses, senseOfName } = numberedSenses(places, wordings);
  const data = { places, wordings, senses, senseOfName, areas, times, weights, starts, names, confidences };
  return { ...report, ...data, postCount: columns.posts };
}

/** The places, then the unlinked names, whose spellings count as one. */
function numberedSenses(places, wordings) {
  const senses = [...places];
  const senseOfName = new Int32Array(1 + places.length + wordings.length).fill(LEFT_OUT);
  for (let at = 0; at < places.length; at++) senseOfName[1 + at] = at;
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

/** All places get the same fields in the same order, which keeps loops over them fast. */
function unpackedPlaces(rows) {
  const [places, areas] = [[], new Map()];
  for (const row of rows) {
    const setting = typeof row[6] === "number" ? places[row[6]] : row[6];
    places.push({
      at: places.length,
      name: row[0],
      id: row[1],
      lat: row[2],
      lon: row[3],
      radius_km: row[4],
      address: row[5],
      kind: setting.kind,
      method: setting.method,
      country: setting.country,
      country_name: setting.country_name,
      admin1: setting.admin1,
      admin2: setting.admin2,
      admin1_code: setting.admin1_code,
      admin2_code: setting.admin2_code,
      areas: setting.areas ?? areasOf(setting, areas),
      district: null,
      wordings: null,
    });
  }
  return { places, areas };
}

/** Its country, state and county, each null where unknown. New ones are added to `areas`. */
function areasOf({ country, country_name, admin1, admin2, admin1_code, admin2_code }, areas) {
  const names = [country_name ?? country, admin1, admin2];
  const area = (level, key, code) => {
    if (!names[level]) return null;
    if (!areas.has(key)) areas.set(key, { key, name: names[level], level, code, names, at: areas.size });
    return areas.get(key);
  };
  const stateKey = `${country ?? ""}|${admin1 ?? ""}`;
  return [
    area(0, country ?? "", country),
    area(1, stateKey, admin1_code),
    area(2, `${stateKey}|${admin2}`, admin2_code),
  ];
}

/** The names of the areas that hold it, the smallest first. */
const holdersOf = ({ names, level }) => names.slice(0, level).filter(Boolean).reverse();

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
