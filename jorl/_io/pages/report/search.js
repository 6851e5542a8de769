// Finds senses by their names, the words that posts used for them, their areas and their ids.

const PLAIN_LETTERS = {
  ß: "ss",
  æ: "ae",
  œ: "oe",
  ø: "o",
  ł: "l",
  đ: "d",
  ð: "d",
  þ: "th",
  ı: "i",
  ħ: "h",
  ς: "σ",
};
const UNPLAIN_LETTER = new RegExp(`[${Object.keys(PLAIN_LETTERS).join("")}]`, "g");
const UNSPACED_SCRIPT =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Arabic}\p{sc=Hebrew}]/u;
const [NO_MATCH, BY_AREA, BY_NAME] = [0, 1, 2];
const INDEXED_AT_ONCE = 2000;

/** Lower case, with no accents, vowel points or punctuation. */
const folded = (text) =>
  /^[a-z\d]+( [a-z\d]+)*$/i.test(text) // most names, and several times as fast
    ? text.toLowerCase()
    : text
        .normalize("NFKD")
        .toLowerCase()
        .replace(/[\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0640.'’ʻʼ]/g, "")
        .replace(UNPLAIN_LETTER, (letter) => PLAIN_LETTERS[letter])
        .replace(/[^\p{L}\p{N}\p{M}]+/gu, " ")
        .trim();

/** Without its spaces too, as in a hashtag. */
const searchKeys = (words) =>
  ["", (words = folded(words)), words.includes(" ") ? words.replaceAll(" ", "") : ""].join(" ");
const searchWords = (typed) =>
  folded(typed)
    .split(" ")
    .filter(Boolean)
    .map((word) => (UNSPACED_SCRIPT.test(word) ? word : ` ${word}`));

// Its strings are joined and not added, as the first search would have to copy each sum.
const searchIndex = { names: [], areas: [], wordings: 0 };

/** Indexes up to so many more senses and wordings, and says whether any are left. */
function extendIndex(count) {
  const { names, areas } = searchIndex;
  const areaKeys = (area) => (area ? (area.keys ??= ` ${folded(`${area.name} ${area.code ?? ""}`)}`) : "");
  for (; count > 0 && names.length < data.senses.length; count--) {
    const sense = data.senses[names.length];
    names.push(searchKeys(sense.name));
    const address = sense.address ? searchKeys(sense.address) : "";
    areas.push([address, ...(sense.areas ?? []).map(areaKeys), " "].join(""));
  }
  for (; count > 0 && searchIndex.wordings < data.wordings.length; count--) {
    const [place, words] = data.wordings[searchIndex.wordings++];
    if (place < 0) continue;
    names[place] = [names[place], searchKeys(words)].join("");
    (data.places[place].wordings ??= []).push(words);
  }
  return count <= 0;
}

function indexInTheBackground() {
  const whenIdle = window.requestIdleCallback ?? setTimeout; // Safari has none
  whenIdle(() => extendIndex(INDEXED_AT_ONCE) && indexInTheBackground());
}

/** How each sense matches. Every word typed must begin a word of its names, or of its areas. */
function matches(typed) {
  const found = new Uint8Array(data.senses.length);
  if (!typed.trim()) return found.fill(BY_NAME);
  extendIndex(Infinity);
  const words = searchWords(typed);
  // Only the last may be unfinished, or "St Louis" would find Louisiana, United States.
  const areaWords = words.map((word, at) => (at < words.length - 1 && word[0] === " " ? `${word} ` : word));
  const id = typed.trim();
  for (let at = 0; at < found.length; at++) {
    const [name, area] = [searchIndex.names[at], searchIndex.areas[at]];
    let match = words.length ? BY_NAME : NO_MATCH;
    for (let each = 0; match && each < words.length; each++) {
      if (!name.includes(words[each])) match = area.includes(areaWords[each]) ? BY_AREA : NO_MATCH;
    }
    found[at] = data.senses[at].id === id ? BY_NAME : match;
  }
  return found;
}

/** The wording that has all the words typed, unless the place's own name does. */
function wordingFound(place, typed) {
  const words = searchWords(typed);
  const hasAll = (name) => words.every((word) => searchKeys(name).includes(word));
  return !hasAll(place.name) && place.wordings?.find(hasAll);
}
