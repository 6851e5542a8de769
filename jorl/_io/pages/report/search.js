// Finds senses by their names, the words that posts used for them, their areas and their ids.

const PLAIN_LETTERS = { ß: "ss", æ: "ae", œ: "oe", ø: "o", ł: "l", đ: "d", ð: "d", þ: "th", ı: "i", ħ: "h", ς: "σ" };
const UNPLAIN_LETTER = new RegExp(`[${Object.keys(PLAIN_LETTERS).join("")}]`, "g");
const UNSPACED_SCRIPT = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Arabic}\p{sc=Hebrew}]/u;
const [NO_MATCH, BY_AREA, BY_NAME] = [0, 1, 2];
const INDEXED_AT_ONCE = 2000;

/** Lower case, with no accents, vowel points or punctuation. */
const folded = (text) =>
  text.normalize("NFKD").toLowerCase()
    .replace(/[\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0640.'’ʻʼ]/g, "")
    .replace(UNPLAIN_LETTER, (letter) => PLAIN_LETTERS[letter])
    .replace(/[^\p{L}\p{N}\p{M}]+/gu, " ").trim();

const searchIndex = { names: [], areas: [], wordings: 0 };

/** Indexes up to so many more senses and wordings, and says whether any are left. */
function extendIndex(count) {
  const { names, areas } = searchIndex;
  // Without its spaces too, as in a hashtag.
  const keys = (words) => ` ${(words = folded(words))} ${words.includes(" ") ? words.replaceAll(" ", "") : ""}`;
  const areaKeys = (area) => (area ? (area.keys ??= ` ${folded(`${area.name} ${area.code ?? ""}`)}`) : "");
  for (; count > 0 && names.length < data.senses.length; count--) {
    const sense = data.senses[names.length];
    names.push(keys(sense.name));
    areas.push(`${sense.address ? keys(sense.address) : ""}${sense.areas?.map(areaKeys).join("") ?? ""}`);
  }
  for (; count > 0 && searchIndex.wordings < data.wordings.length; count--) {
    const [place, words] = data.wordings[searchIndex.wordings++];
    if (place >= 0) names[place] += keys(words);
  }
  return count <= 0;
}

function indexInTheBackground() {
  if (extendIndex(INDEXED_AT_ONCE)) setTimeout(indexInTheBackground);
}

/** How each sense matches. Every word typed must begin one of its words. */
function matches(typed) {
  const found = new Uint8Array(data.senses.length);
  if (!typed.trim()) return found.fill(BY_NAME);
  extendIndex(Infinity);
  const words = folded(typed).split(" ").filter(Boolean).map((word) => (UNSPACED_SCRIPT.test(word) ? word : ` ${word}`));
  const id = typed.trim();
  for (let at = 0; at < found.length; at++) {
    const [name, area] = [searchIndex.names[at], searchIndex.areas[at]];
    let match = words.length ? BY_NAME : NO_MATCH;
    for (const word of words) {
      if (match && !name.includes(word)) match = area.includes(word) ? BY_AREA : NO_MATCH;
    }
    found[at] = data.senses[at].id === id ? BY_NAME : match;
  }
  return found;
}
