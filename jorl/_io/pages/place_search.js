"use strict";
// A combobox that searches the gazetteer. It needs map.js and place_search.css.

const SEARCH_PAUSE_MS = 120;
const SEARCH_PATIENCE_MS = 30000;

/**
 * Makes `input`, which has an id, list the places that `route` finds for `?q=…&near=LAT,LON`.
 *
 * `onChoose(place)` gets the row that Enter or a click takes. Optional: `near()` gives a point
 * [lat, lon] to favour; `onList(places)` and `onActive(place)` let a map follow the list;
 * `skips(text)` is true of a text that is not to be searched for; `headers` go with each request.
 * It returns `search(text)`, which fills the input and searches, and `close()`.
 */
function placeSearch(input, { route, onChoose, near, onList, onActive, skips, headers }) {
  const list = element("ul", { id: `${input.id}-options`, className: "options", hidden: true });
  const status = element("p", { className: "quiet options-status" });
  const set = (target, attributes) =>
    Object.entries(attributes).forEach(([name, value]) => target.setAttribute(name, value));
  set(list, { role: "listbox", "aria-label": "Places found", tabindex: -1 });
  set(status, { role: "status" });
  set(input, {
    role: "combobox", "aria-autocomplete": "list", "aria-expanded": false, "aria-controls": list.id,
    autocomplete: "off", spellcheck: false,
  });
  (input.closest("label") ?? input).after(list, status);
  let places = [];
  let active = -1;
  let pending = null; // the one search whose answer is still wanted

  function show(found) {
    places = tellApart(found);
    list.replaceChildren(...places.map((place, at) => {
      const option = element(
        "li", { id: `${list.id}-${at}`, onclick: () => choose(place) },
        isolated(place.name), " ", element("small", {}, ...placeDetails(place)),
      );
      set(option, { role: "option" });
      return option;
    }));
    list.hidden = !places.length;
    set(input, { "aria-expanded": !list.hidden });
    onList?.(places);
    activate(places.length ? 0 : -1);
  }

  function activate(at) {
    active = at;
    [...list.children].forEach((option, index) => set(option, { "aria-selected": index === at }));
    if (at < 0) return input.removeAttribute("aria-activedescendant");
    set(input, { "aria-activedescendant": list.children[at].id });
    list.children[at].scrollIntoView({ block: "nearest" });
    onActive?.(places[at]);
  }

  function close() {
    clearTimeout(pending?.timer);
    pending?.controller.abort();
    pending = null;
    status.textContent = "";
    if (places.length) show([]);
  }

  function choose(place) {
    close();
    onChoose(place);
  }

  async function find(text, { signal }) {
    const query = new URLSearchParams({ q: text, near: near?.()?.join(",") ?? "" });
    const url = `${route}${route.includes("?") ? "&" : "?"}${query}`;
    const reply = await fetch(url, { signal, headers }).catch(() => null);
    if (!reply) return { error: "jorl does not answer. Is it still running?" };
    return reply.json().catch(() => ({ error: "The search failed." }));
  }

  /** The old list goes at once, so that Enter can never take a row of an earlier text. */
  function search() {
    close();
    const text = input.value.trim();
    if (!text || skips?.(text)) return;
    const mine = { controller: new AbortController(), takesFirst: false };
    pending = mine;
    status.textContent = "Searching…";
    mine.timer = setTimeout(async () => {
      mine.timer = setTimeout(() => mine.controller.abort(), SEARCH_PATIENCE_MS);
      const { places: found = [], error } = await find(text, mine.controller);
      clearTimeout(mine.timer);
      if (pending !== mine) return;
      pending = null;
      if (mine.takesFirst && found.length) return choose(found[0]);
      show(found);
      const count = found.length === 1 ? "1 place" : `${found.length} places`;
      status.textContent = error ?? (found.length ? `${count}; ↑ ↓ and Enter choose.` : "No place has that name.");
    }, SEARCH_PAUSE_MS);
  }

  input.addEventListener("input", search);
  input.addEventListener("blur", close);
  list.addEventListener("mousedown", (event) => event.preventDefault()); // the input keeps the focus
  input.addEventListener("keydown", (event) => {
    if (event.isComposing || event.ctrlKey || event.metaKey) return;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step && places.length) activate((active + step + places.length) % places.length);
    else if (step && !pending) search();
    else if (event.key === "Enter" && places.length) choose(places[active]);
    else if (event.key === "Enter" && pending) pending.takesFirst = true;
    else if (event.key === "Escape" && (places.length || pending)) close();
    else return;
    event.preventDefault();
    event.stopPropagation();
  });
  return {
    close,
    search(text) {
      input.value = text;
      search();
    },
  };
}
