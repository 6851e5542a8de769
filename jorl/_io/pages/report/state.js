// What the reader has chosen. It lives in the address's fragment, so Back, a reload and a link keep it.

const FILTERS = ["search", "area", "box", "kind", "confidence", "from", "to"];
const STATE_KEYS = [...FILTERS, "place", "name", "tab", "level", "view"];
const NO_FILTERS = Object.fromEntries(FILTERS.map((key) => [key, ""]));

const state = {};
let lastGesture = null;

/** A fragment may be edited, or come from another report, so what makes no sense is dropped. */
function readState() {
  const given = new URLSearchParams(location.hash.slice(1));
  const checks = {
    box: (text) => numbersIn(text, 4),
    view: (text) => numbersIn(text, 3),
    confidence: (text) => Number(text) > 0 && Number(text) <= 1,
    from: periodNamed,
    to: periodNamed,
    tab: (text) => ["areas", "unlinked"].includes(text),
    level: (text) => ["0", "1", "2"].includes(text),
  };
  for (const key of STATE_KEYS) {
    const text = given.get(key) ?? "";
    state[key] = !checks[key] || checks[key](text) ? text : "";
  }
  lastGesture = null;
}

function numbersIn(text, count) {
  const numbers = text.split(",").map(Number);
  return numbers.length === count && numbers.every(Number.isFinite) ? numbers : null;
}

function writeState(isNewStep) {
  const address = new URL(location.href);
  const given = new URLSearchParams(Object.entries(state).filter(([, value]) => value));
  address.hash = String(given).replace(/%2C|%3A/g, decodeURIComponent);
  try {
    history[isNewStep ? "pushState" : "replaceState"](null, "", address);
  } catch {
    // Some frames have no history, and Safari limits how often it changes. The page works without.
  }
}

/** Changes that are one `gesture`, such as typing or a slide, make one step for Back. */
function change(changes, gesture = null) {
  if (Object.entries(changes).every(([key, value]) => state[key] === value)) return;
  Object.assign(state, changes);
  writeState(!gesture || gesture !== lastGesture);
  lastGesture = gesture;
  show();
}

const isFiltered = () => FILTERS.some((key) => state[key]);
const choose = (sense) =>
  change({
    place: sense && !sense.isUnlinked ? placeKey(sense) : "",
    name: sense?.isUnlinked ? sense.key : "",
  });
