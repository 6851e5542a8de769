"use strict";
// Where a post is from: a name that is searched for, pasted coordinates, or a click on the map.

const ORIGIN_HINT = "Type a name, paste coordinates, or click the map. Places near it are favoured.";
const DOUBLE_CLICK_MS = 300;

/** `onEdit` is called at any change, and `onChoose` when that has settled on a point or on none. */
function originField(map, { onEdit, onChoose }) {
  const input = byId("near");
  const marker = L.marker([0, 0], { icon: pinIcon("From", "origin"), interactive: false, keyboard: false });
  const isPasted = (text) => /^(https?:|geo:|point ?\(|(lat|lon|lng)\w*\W+\d|[^\p{L}]*\d)/iu.test(text) && !/^\d+\S* \p{L}{2}/u.test(text);
  let point = null;
  let click;

  function set(newPoint, ...description) {
    point = newPoint;
    if (point) marker.setLatLng(nearestCopy(map, point)).addTo(map);
    else marker.remove();
    byId("origin").replaceChildren(...(point ? ["Favouring places near ", ...description, "."] : [ORIGIN_HINT]));
    byId("forget").hidden = !input.value;
  }

  function choose(text, newPoint, ...description) {
    search.close();
    input.value = text;
    set(newPoint, ...description);
    onEdit();
    onChoose();
  }

  const search = placeSearch(input, {
    route: "places",
    skips: isPasted,
    onChoose(place) {
      const text = [...new Set([place.name, place.admin1, place.country_name])].filter(Boolean).join(", ");
      showPlaces(map, [place]);
      choose(text, place, ...placeLabel(place));
    },
  });
  input.addEventListener("input", () => {
    set(null);
    onEdit();
  });
  byId("forget").addEventListener("click", () => {
    choose("", null);
    input.focus();
  });
  // A double click zooms, and must not move the point.
  map.on("dblclick", () => clearTimeout(click));
  map.on("click", ({ latlng }) => {
    const clicked = { lat: Math.max(-90, Math.min(90, latlng.lat)), lon: latlng.wrap().lng };
    clearTimeout(click);
    click = setTimeout(() => choose(coordinates(clicked, 4), clicked, coordinates(clicked, 4)), DOUBLE_CLICK_MS);
  });
  set(null);

  return {
    /** The point, or null. A text that was typed and not chosen from the list is looked up. */
    async resolve(signal) {
      const text = input.value.trim();
      if (point || !text) return point;
      try {
        const { point: [lat, lon], place, district } = await ask(`origin?${new URLSearchParams({ q: text })}`, signal);
        if (place) set(place, ...placeLabel(place));
        else set({ lat, lon }, coordinates({ lat, lon }, 4), ...(district ? [", by ", isolated(district)] : []));
        return point;
      } catch (error) {
        if (signal.aborted || !error.error?.startsWith("near:")) throw error;
        input.focus();
        search.search(text);
        throw new Error(error.error.includes("is ambiguous")
          ? `More than one place is called “${text}”. Choose one from the list.`
          : `No place is called “${text}”. Try another name, paste coordinates, or click the map.`);
      }
    },
  };
}
