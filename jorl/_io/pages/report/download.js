// Saves the selection as CSV or GeoJSON. Columns have the names that `jorl link` gives them.

const FORMULA = /^(?:[\t\r]|\s*[=+\-@＝＋－＠])/;
const PLACE_FIELDS = [
  "kind",
  "country",
  "lat",
  "lon",
  "address",
  "country_name",
  "admin1",
  "admin2",
  "admin1_code",
  "admin2_code",
  "radius_km",
];
const LINES_A_PART = 5000;

function placeCells(place) {
  // A point that is no row has the id of the row that it was measured from.
  const cells = { place_id: place.id, place_name: place.name };
  for (const field of PLACE_FIELDS) cells[field] = place[field];
  return data.isOfLocations ? { ...cells, method: place.method ?? "place" } : cells;
}

/** Each sense's posts among these, and the words used for it. */
function tallied(list) {
  const tallies = new Map();
  forEachMention(shown.selection, list, (post, at, sense) => {
    if (!tallies.has(sense)) tallies.set(sense, { posts: 0, mentions: 0, names: new Set() });
    const tally = tallies.get(sense);
    tally.posts += tally.last === post ? 0 : data.weights[post];
    tally.mentions += data.weights[post];
    tally.names.add(data.names[at]);
    tally.last = post;
  });
  return [...tallies]
    .sort((a, b) => b[1].posts - a[1].posts || a[0] - b[0])
    .map(([at, { posts, mentions, names }]) => ({
      sense: data.senses[at],
      cells: { posts, mentions, written_as: [...names].map(wordsOf).join("; ") },
    }));
}

// Each calls `add` with its rows. `only` is the chosen posts, or null for all that pass the filters.
const TABLES = {
  async mentions(add, only) {
    const textOf = await texts.all();
    let [last, own] = [-1, {}];
    forEachMention(shown.selection, only ?? shown.selection.placed, (post, at, sense) => {
      if (only ? sense !== shown.chosen.at : sense >= data.places.length) return;
      if (post !== last) own = postCells(post, textOf(post));
      // Or the file would grow by the square of a long text.
      else if (own.text?.length > LONGEST_POST)
        own = { ...own, text: null, note: "text in the post’s first row" };
      last = post;
      const { note, ...cells } = own;
      const place = placeCells(data.places[sense] ?? {});
      const weight = data.samplingStep > 1 && { stands_for_posts: data.weights[post] };
      add({
        ...cells,
        mention: wordsOf(data.names[at]),
        confidence: confidenceOf(at),
        ...place,
        ...weight,
        note,
      });
    });
  },
  places(add, only) {
    for (const { sense, cells } of tallied(only ?? shown.selection.placed))
      if (!sense.isUnlinked) add({ ...placeCells(sense), ...cells });
  },
  areas(add, only) {
    for (let level = 0; level < AREA_LEVELS; level++) {
      const { ranked, counts, places } = areaCounts(shown.selection, level, only ?? undefined);
      for (const { at, code, names } of ranked) {
        const [country_name, admin1, admin2] = names.slice(0, level + 1);
        add({
          level: ["country", "admin1", "admin2"][level],
          code,
          country_name,
          admin1,
          admin2,
          posts: counts[at],
          places: places[at],
        });
      }
    }
  },
  unlinked(add, only) {
    for (const { sense, cells } of tallied(only ?? shown.selection.unplaced))
      if (sense.isUnlinked) add({ text: sense.name, ...cells });
  },
};

function postCells(post, { id, author, time, pieces }) {
  const text = pieces?.map((piece) => (typeof piece === "string" ? piece : piece[1])).join("");
  const note = !pieces ? "text not kept in the report" : text.includes("[…]") ? "text cut at […]" : null;
  return {
    post_id: id,
    time: post < data.times.length ? `${timeText(data.times[post]).replace(" ", "T")}Z` : time,
    author,
    text,
    note,
  };
}

/** Text that a spreadsheet would run as a formula gets a leading apostrophe. */
function csvCell(value) {
  if (typeof value !== "string") return value ?? "";
  const text = FORMULA.test(value) ? `'${value}` : value;
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

// `about` says how the rows were chosen. In a table it has a column, filled in the first row.
const FORMATS = {
  csv: {
    type: "text/csv",
    opening: (row) => `${[...Object.keys(row), "about"]}\r\n`,
    line: (row, about) => `${[...Object.values(row), about].map(csvCell)}\r\n`,
    closing: "",
  },
  geojson: {
    type: "application/geo+json",
    opening: (_, about) => `{"type":"FeatureCollection","about":${JSON.stringify(about)},"features":[\n`,
    line(row, about) {
      const geometry = row.lat === undefined ? null : { type: "Point", coordinates: [row.lon, row.lat] };
      return `${about ? "" : ",\n"}${JSON.stringify({ type: "Feature", geometry, properties: row }, (_, value) => value ?? null)}`;
    },
    closing: "\n]}\n",
  },
};

function aboutDownload(only) {
  const filters = [...filterPhrases(), ...(only ? [`posts of ${shown.chosen.name}`] : [])];
  const notes = [...byId("notes").children].map((note) => note.textContent);
  const options = byId("options")?.textContent.trim();
  return [
    `From jorl’s map of ${document.title}`,
    options,
    `Filters: ${filters.join("; ") || "none"}`,
    ...notes,
  ]
    .filter(Boolean)
    .join(". ");
}

async function download({ table, format }) {
  const only = shown.chosen && byId("only-chosen").checked ? shown.posts : null;
  const { type, opening, line, closing } = FORMATS[format];
  const about = aboutDownload(only);
  const parts = [];
  let [lines, count] = [[], 0];
  byId("download-status").textContent = "Preparing the file…";
  await TABLES[table]((row) => {
    if (!count) lines.push(opening(row, about));
    lines.push(line(row, count++ ? null : about));
    if (lines.length >= LINES_A_PART) parts.push(new Blob([lines.splice(0).join("")]));
  }, only);
  const name = `${document.title.replace(/\..*|[^\p{L}\p{N}_-]+/gu, "") || "posts"}-${table}.${format}`;
  byId("download-status").textContent = count
    ? `Saved ${counted(count, "row")} as ${name}.`
    : "Nothing passes the filters, so there is no file.";
  if (!count) return;
  const href = URL.createObjectURL(new Blob([...parts, lines.join(""), closing], { type }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function showDownload() {
  const { selection, chosen } = shown;
  const part = texts.total < data.postCount ? " Not every row has its text: see the column “note”." : "";
  byId("download-about").textContent =
    `${isFiltered() ? "What passes the filters" : "Everything"}: ${postCount(selection.placed)}.${part}`;
  byId("only-chosen-label").hidden = !chosen;
  byId("only-chosen-name").textContent = chosen?.name ?? "";
  byId("download-status").textContent = "";
}
