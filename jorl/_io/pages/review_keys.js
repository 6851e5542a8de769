// Takes keys and clicks to the review's actions, but never for a mention that is not yet shown.

const BURST_MS = 400;
const CHORDS = { "Control+z": "undo", "Meta+z": "undo" };

const refused = { count: 0, at: -Infinity };

/** The rest of a burst is refused too: after a refused "/", a name's letters would be answers. */
function isTaken(event) {
  const isInBurst = event?.type === "keydown" && event.timeStamp - refused.at < BURST_MS;
  const isSecondClick = event?.type === "click" && event.detail > 1 && stateOf(review) !== "span";
  if (review.isBusy || isInBurst || isSecondClick) {
    refused.count += 1;
    refused.at = event?.timeStamp ?? performance.now();
    byId("refused").textContent =
      `Not taken: ${counted(refused.count, "key")} or click${refused.count > 1 ? "s" : ""} that came before the next question was shown.`;
    return false;
  }
  refused.count = 0;
  byId("refused").textContent = "";
  return true;
}

/** As in `aria-keyshortcuts`. On a Cyrillic, Arabic or French keyboard, a key counts by its place. */
function shortcutOf(event) {
  const [, letter, digit] = event.code.match(/^(?:Key(.)|Digit([1-9]))$/) ?? [];
  const isLatin = /^[a-z/]$/i.test(event.key);
  let key = isLatin ? event.key : (letter ?? digit ?? (event.code === "Slash" ? "/" : event.key));
  if (key.length === 1) key = key.toLowerCase();
  const shift = event.shiftKey && key.startsWith("Arrow") && "Shift";
  return [event.ctrlKey && "Control", event.metaKey && "Meta", event.altKey && "Alt", shift, key].filter(Boolean).join("+");
}

function perform(action, event) {
  // Undoing needs no look at the page, so it can wait its turn.
  if (action === "undo" && review.isBusy) review.undosWaiting += 1;
  else if (isTaken(event)) actions[action]();
}

function onKeyInBox(event) {
  if (event.key === "Escape") {
    if (review.editor) byId("work").focus();
    else closeBoxes();
  } else if (event.key === "Enter" && event.target.id === "span-words") {
    if (review.editor.find(event.target.value)) perform("spanDone", event);
  }
}

document.addEventListener("keydown", (event) => {
  if (event.isComposing) return;
  if (event.target.matches("input")) return onKeyInBox(event);
  const shortcut = shortcutOf(event);
  const isForFocused = shortcut === "Enter"
    ? event.target.closest("button, a, summary")
    : shortcut.includes("Arrow") && event.target.closest("#map");
  if (isForFocused) return;
  const buttons = [...document.querySelectorAll("[data-action]")].filter((x) => x.ariaKeyShortcuts === shortcut);
  const action = CHORDS[shortcut] ?? buttons.find((x) => !x.closest("[hidden]"))?.dataset.action;
  const isDigit = /^[1-9]$/.test(shortcut);
  if (!action && !isDigit && !(buttons.length && shortcut.match(/^(Enter|.)$/))) return;
  event.preventDefault();
  // A key that is held down moves a span, and answers only once.
  if (event.repeat && !(review.editor && shortcut.includes("Arrow"))) return;
  const place = stateOf(review) === "mention" && isDigit && review.view.question.choices[shortcut - 1];
  if (action) perform(action, event);
  else if (place) choose(place, event);
  else if (isTaken(event)) {
    byId("refused").textContent = review.view?.offer
      ? "Press e for every use, or o for this use only."
      : `The key ${shortcut} does nothing here.`;
  }
});

document.addEventListener("click", (event) => {
  const button = event.target.closest("[data-action]");
  if (!button) return;
  // After a click, Enter means what the page says; a button that Tab reached keeps the focus.
  if (event.detail) byId("work").focus({ preventScroll: true });
  perform(button.dataset.action, event);
});

document.addEventListener("mouseup", (event) => {
  if (review.isBusy || !["mention", "post", "span"].includes(stateOf(review))) return;
  const { question } = review.view;
  const span = selectedSpan(byId("post"));
  const mark = event.target.closest?.("#post mark:not(.asked)");
  if (span) {
    getSelection().removeAllRanges();
    const fixed = question.marks.map((x) => x.span).concat(question.was ? [question.was] : []);
    startEditor(review.editor ? review.editor.was : (fixed.findLast((x) => overlaps(x, span)) ?? null), span);
  } else if (mark && !review.editor) {
    showSpan(JSON.parse(mark.dataset.span), JSON.parse(mark.dataset.span));
  }
});

byId("span-words").addEventListener("input", ({ target }) => {
  const isFound = review.editor.find(target.value) || !target.value.trim();
  byId("refused").textContent = isFound ? "" : "The post does not have those words.";
  draw(review);
});

byId("finding").addEventListener("submit", (event) => {
  event.preventDefault();
  if (isTaken()) walkTo("found", byId("words").value.trim());
});

send({ action: "show" });
