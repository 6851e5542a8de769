// The map: what it shows of the selection, where it looks, and what a click on it does.

const SAME_SPOT = 7; // pixels
const MOST_NEARBY = 500;
const MOST_FITTED = 5000;
const CLOSEST_REVEAL = 14;
const CLEAR_OF_CONTROLS = { paddingTopLeft: [16, 52], paddingBottomRight: [16, 52] };

function createMapView() {
  const map = createMap();
  const points = {
    xs: Float64Array.from(data.places, ({ lon }) => worldX(lon)),
    ys: Float64Array.from(data.places, ({ lat }) => worldY(lat)),
  };
  const [canvas, names] = [element("canvas", {}), element("div", { ariaHidden: "true" })];
  const layer = element("div", { className: "circles leaflet-zoom-hide" }, canvas, names);
  map.createPane("circles").append(layer);
  map.getPane("circles").style.zIndex = 620;
  const tooltip = L.tooltip({ direction: "top" });
  const key = element("div", { id: "size-key" });
  const buttons = element(
    "div",
    { id: "map-buttons" },
    element("button", { onclick: () => fit() }, "Fit to places"),
    element("button", { onclick: () => change({ box: boxInView(), area: "" }) }, "Filter to this view"),
  );
  for (const [content, position] of [
    [key, "bottomright"],
    [buttons, "topright"],
  ]) {
    L.DomEvent.disableClickPropagation(content);
    Object.assign(L.control({ position }), { onAdd: () => content }).addTo(map);
  }
  let [circles, labels, frame, isMoving, isStale] = [[], [], 0, false, false];

  function controlBoxes() {
    const own = map.getContainer().getBoundingClientRect();
    return [...map.getContainer().querySelectorAll(".leaflet-control")].map((control) => {
      const { left, top, right, bottom } = control.getBoundingClientRect();
      return { left: left - own.left, right: right - own.left, top: top - own.top, bottom: bottom - own.top };
    });
  }

  /** One action may filter and then move, which needs only one drawing. */
  function drawSoon() {
    if (!isStale) queueMicrotask(draw);
    isStale = true;
  }

  function draw() {
    cancelAnimationFrame(frame);
    isStale = false;
    if (!shown.selection) return;
    const { selection, chosen } = shown;
    const top = selection.counts[selection.places[0]?.at] ?? 0;
    const radiusOf = radiusScale(map, top, selection.places.length);
    drawSizeKey(key, top, radiusOf);
    L.DomUtil.setPosition(layer, map.containerPointToLayerPoint([0, 0]));
    circles = circlesInView(map, points, selection, radiusOf);
    labels = placeLabels(circles, chosen, map.getSize(), controlBoxes());
    drawCircles(canvas, map, circles, chosen);
    drawLabels(names, canvas, labels, chosen);
    const own = circles.find(({ place }) => place === chosen);
    const near = own ? circles.filter(({ x, y }) => Math.hypot(x - own.x, y - own.y) <= SAME_SPOT) : [];
    showNearby(
      near.map(({ place }) => place).filter((place, at) => at < MOST_NEARBY || place === chosen),
      near.length,
    );
  }

  function aimedAt({ containerPoint, originalEvent }) {
    const label = labels.find((box) => overlaps(box, boxAround(containerPoint, 0)));
    const slack = originalEvent.pointerType === "touch" ? 14 : 4;
    const circle = circleAimedAt(circles, containerPoint, slack);
    // A name lies over the circles, but for the very centre of one.
    const isAtCentre =
      circle && Math.hypot(circle.x - containerPoint.x, circle.y - containerPoint.y) <= AIM_ERROR;
    return isAtCentre ? circle : (label?.circle ?? circle);
  }

  function boxInView() {
    const bounds = map.getBounds();
    const isWhole = bounds.getEast() - bounds.getWest() >= 360;
    const [west, east] = isWhole
      ? [-180, 180]
      : [bounds.getSouthWest().wrap().lng, bounds.getNorthEast().wrap().lng];
    return [west, bounds.getSouth(), east, bounds.getNorth()]
      .map((degrees) => Number(degrees.toFixed(4)))
      .join();
  }

  /** The long tail is left out, where one stray place would show the whole globe. */
  function fit() {
    const { places, counts } = shown.selection;
    let left = 0.9 * places.reduce((sum, place) => sum + counts[place.at], 0);
    const most = places.filter((place, at) => (left -= counts[place.at]) > 0 || at < 30);
    showPlaces(map, most.slice(0, MOST_FITTED), CLEAR_OF_CONTROLS);
  }

  /** Near enough to tell it from its neighbours, and far enough to see where it is. */
  function reveal(place) {
    const across = Math.min(map.getSize().x, map.getSize().y);
    const km = (10 * (place.radius_km || 1)) / Math.cos((Math.min(80, Math.abs(place.lat)) * Math.PI) / 180);
    const zoom = Math.max(3, Math.min(CLOSEST_REVEAL, Math.log2((across * EQUATOR_KM) / (256 * km))));
    const staysClose = map.getZoom() > zoom && map.getZoom() < zoom + 2;
    map.setView(nearestCopy(map, place), staysClose ? map.getZoom() : zoom, { animate: false });
  }

  function viewText() {
    const { lat, lng } = map.getCenter();
    return [lat.toFixed(5), lng.toFixed(5), map.getZoom().toFixed(2)].map(Number).join();
  }

  /** Looks where the address says, or at the places if it does not. */
  function restore() {
    isMoving = true;
    map.invalidateSize({ animate: false });
    const view = numbersIn(state.view, 3);
    if (view) map.setView([Math.max(-85, Math.min(85, view[0])), view[1]], view[2], { animate: false });
    else if (shown.chosen && !shown.chosen.isUnlinked) reveal(shown.chosen);
    else fit();
    isMoving = false;
  }

  map.on("move", () => {
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(draw);
  });
  map.on("moveend", () => {
    drawSoon();
    if (isMoving || !shown.selection) return;
    state.view = viewText();
    writeState(false);
  });
  map.on("click", (event) => {
    const circle = aimedAt(event);
    if (!circle) return;
    choose(circle.place);
    revealOnPhone();
  });
  map.on("mousemove", (event) => {
    const circle = aimedAt(event);
    map.getContainer().classList.toggle("aiming", Boolean(circle));
    if (!circle) return tooltip.remove();
    const { place, x, y, radius } = circle;
    const count = counted(shown.selection.counts[place.at], "post");
    // Leaflet would read a string as HTML.
    const content = element(
      "span",
      {},
      element("b", {}, isolated(place.name)),
      ` · ${count}`,
      element("br", {}),
      ...detailsOf(place),
    );
    tooltip
      .setLatLng(map.containerPointToLatLng([x, y - radius]))
      .setContent(content)
      .addTo(map);
  });
  map.on("mouseout movestart", () => tooltip.remove());
  map.yieldLabelsTo(() => [
    ...labels,
    ...controlBoxes(),
    ...circles.slice(0, 15).map((circle) => boxAround(circle, circle.radius)),
  ]);
  // In a frame that was hidden while it loaded, the map had no size to fit the places to.
  let hadSize = map.getSize().x > 0;
  new ResizeObserver(([{ contentRect }]) => {
    if (!contentRect.width) return;
    if (hadSize) map.invalidateSize({ animate: false });
    else restore();
    hadSize = true;
  }).observe(map.getContainer());

  return {
    map,
    fit,
    reveal,
    isInView: (place) => map.getBounds().contains(nearestCopy(map, place)),
    show() {
      tooltip.remove();
      drawSoon();
      map.redrawLabels();
    },
    restore,
  };
}
