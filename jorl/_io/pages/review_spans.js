// Choosing a span of a post. Offsets count code points, as the labels do and JavaScript does not.

const codePoints = (text) => [...text].length;

// The accented letters of Latin, Greek and Cyrillic, by their plain letter.
const ACCENTED = {};
for (const [first, last] of [[0xc0, 0x4ff], [0x1e00, 0x1eff]]) {
  for (let code = first; code <= last; code += 1) {
    const letter = String.fromCodePoint(code);
    const [plain, accent] = letter.normalize("NFD");
    if (accent) (ACCENTED[plain.toLowerCase()] ??= []).push(letter);
  }
}

/** The spans of a text's words or of its characters. No space is in one, and no emoji is cut. */
function unitsOf(text, byCharacter) {
  const granularity = byCharacter ? "grapheme" : "word";
  const units = [];
  let at = 0;
  for (const { segment } of new Intl.Segmenter(undefined, { granularity }).segment(text)) {
    // To a segmenter, "Lima's" and "St.Ives" are one word each.
    const parts = byCharacter ? /^\S+$/gu : /[\p{L}\p{N}][\p{L}\p{N}\p{M}]*/gu;
    for (const part of segment.matchAll(parts)) {
      const start = at + codePoints(segment.slice(0, part.index));
      units.push([start, start + codePoints(part[0])]);
    }
    at += codePoints(segment);
  }
  return units;
}

/** With spaces in place of its escapes, so that the "amp" of "&amp;" is no word. */
function withoutEscapes({ text, escapes }) {
  const characters = [...text];
  for (const [start, end] of escapes) characters.fill(" ", start, end);
  return characters.join("");
}

const overlaps = (first, second) => first[0] < second[1] && second[0] < first[1];
const isSameSpan = (first, second) => String(first) === String(second);

/** Typed words fit a post whatever its case, accents and spaces, and "&" fits "&amp;". */
function patternOf(words) {
  const literal = (character) => character.replace(/[\\^$.*+?()[\]{}|/]/, "\\$&");
  const parts = [...words.normalize("NFC").replace(/\s+/g, " ")].map((character) => {
    if (character === " ") return "\\s+";
    if (character === "&") return "&(?:amp;)*";
    const forms = new Set([character, character.normalize("NFD"), ...(ACCENTED[character.toLowerCase()] ?? [])]);
    return `(?:${[...forms].map(literal).join("|")})[\\u0300-\\u036f]*`;
  });
  return new RegExp(parts.join(""), "giu");
}

class SpanEditor {
  /** `was` is the mention whose span is being fixed, or null for a missed one. */
  constructor(question, was, span) {
    Object.assign(this, { text: question.text, words: withoutEscapes(question), was, byCharacter: false });
    this.units = unitsOf(this.words, false);
    if (!this.units.length) this.switchUnit();
    const isFree = (unit) => !question.marks.some((mark) => overlaps(mark.span, unit));
    this.span = span ?? this.units.find(isFree) ?? this.units[0];
  }

  switchUnit() {
    this.byCharacter = !this.byCharacter;
    this.units = unitsOf(this.words, this.byCharacter);
  }

  /** Each step is 1 for later in the text, or -1 for earlier. */
  move(step) {
    const [start, end] = this.span;
    const unit = step > 0 ? this.units.find((x) => x[0] >= end) : this.units.findLast((x) => x[1] <= start);
    this.span = unit ?? this.span;
  }

  moveStart(step) {
    const start = this.#nextEdge(0, step);
    if (start < this.span[1]) this.span = [start, this.span[1]];
  }

  moveEnd(step) {
    const end = this.#nextEdge(1, step);
    if (end > this.span[0]) this.span = [this.span[0], end];
  }

  /** Takes the words where they stand closest to the span, and tells whether the post has them. */
  find(words) {
    const pattern = patternOf(words.trim());
    const spans = [...(words.trim() ? this.text.matchAll(pattern) : [])].slice(0, 100).map((found) => {
      const start = codePoints(this.text.slice(0, found.index));
      return [start, start + codePoints(found[0])];
    });
    const isWhole = (span) => [0, 1].every((side) => this.units.some((x) => x[side] === span[side]));
    const distance = (span) => Math.abs(span[0] - this.span[0]);
    spans.sort((a, b) => isWhole(b) - isWhole(a) || distance(a) - distance(b));
    this.span = spans[0] ?? this.span;
    return spans.length > 0;
  }

  #nextEdge(side, step) {
    const now = this.span[side];
    const unit = step > 0 ? this.units.find((x) => x[side] > now) : this.units.findLast((x) => x[side] < now);
    return unit?.[side];
  }
}

/** The post's own characters in a range, where the page shows what an escape stands for. */
function sourceOf(range) {
  const copy = range.cloneContents();
  for (const escape of copy.querySelectorAll("[data-source]")) escape.textContent &&= escape.dataset.source;
  return copy.textContent;
}

/** What the mouse has selected in this element, without spaces or a sign around it; or null. */
function selectedSpan(container) {
  const selection = getSelection();
  if (selection.isCollapsed) return null;
  const range = selection.getRangeAt(0).cloneRange();
  if (!container.contains(range.startContainer)) return null;
  if (!container.contains(range.endContainer)) range.setEnd(container, container.childNodes.length);
  const before = new Range();
  before.setStart(container, 0);
  before.setEnd(range.startContainer, range.startOffset);
  const [lead] = sourceOf(range).match(/^[\s#@]*/u);
  const words = sourceOf(range).slice(lead.length).trimEnd();
  const start = codePoints(sourceOf(before) + lead);
  return words ? [start, start + codePoints(words)] : null;
}
