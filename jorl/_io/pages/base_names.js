"use strict";
// Writes the base map's names: the best first, each only where it covers no other.

const NAME_STYLES = {
  country: { font: "600 12px", colour: "#6b7683" },
  state: { font: "11px", colour: "#737e8b" },
  water: { font: "italic 11px", colour: "#527a99" },
  town: { font: "12px", colour: "#566270" },
  district: { font: "11px", colour: "#6b7683" },
  landmark: { font: "italic 11px", colour: "#7a7466" },
  street: { font: "10px", colour: "#7a7466" },
};
const NAME_GAP_PX = { x: 14, y: 16 };
const NAMESAKE_GAP_PX = 220;

/** Gives the map `yieldLabelsTo`, `redrawLabels` and `labelsShown`. Returns what sets its names. */
function addNames(map) {
  let names = [];
  let ownLabels = () => [];
  const plain = (name) => name?.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  const withFont = (context, { font }) => Object.assign(context, { font: `${font} system-ui, sans-serif` });

  function paint(context, views) {
    const zoom = map.getZoom();
    const corner = map.containerPointToLayerPoint([0, 0]);
    const size = map.getSize();
    const taken = ownLabels().map((box) => ({ ...box, key: plain(box.name) }));
    map.labelsShown = [];
    Object.assign(context, { textAlign: "center", textBaseline: "middle", lineJoin: "round", lineWidth: 3 });
    for (const view of views) {
      for (const each of names) {
        if (zoom < each.first || zoom >= each.last + 1 || !overlaps(each.spot, view)) continue;
        const { name, spot, style } = each;
        const [x, y] = [spot.left * view.scale + view.x - corner.x, spot.top * view.scale + view.y - corner.y];
        const half = (each.half ??= withFont(context, style).measureText(name).width / 2);
        const box = { name, key: (each.key ??= plain(name)), left: x - half, right: x + half, top: y - 7, bottom: y + 7 };
        const widened = (across, down) =>
          ({ left: box.left - across, right: box.right + across, top: box.top - down, bottom: box.bottom + down });
        const [near, far] = [widened(NAME_GAP_PX.x, NAME_GAP_PX.y), widened(NAMESAKE_GAP_PX, NAMESAKE_GAP_PX)];
        const isCut = (box.left < 0 && box.right > 0) || (box.left < size.x && box.right > size.x);
        const collides = (other) => overlaps(other, other.key === box.key ? far : other.isBase ? near : box);
        if (isCut || taken.some(collides)) continue;
        taken.push({ ...box, isBase: true });
        if (overlaps(box, { left: 0, top: 0, right: size.x, bottom: size.y })) map.labelsShown.push(box);
        Object.assign(withFont(context, style), { strokeStyle: "#fbfaf7cc", fillStyle: style.colour });
        context.strokeText(name, x + corner.x, y + corner.y);
        context.fillText(name, x + corner.x, y + corner.y);
      }
    }
  }

  const canvas = new PaintedCanvas({ pane: "outlines", paint }).addTo(map);
  map.labelsShown = [];
  map.redrawLabels = () => canvas.repaint();
  map.yieldLabelsTo = (boxes) => {
    ownLabels = boxes;
    canvas.repaint();
  };
  // In the next frame, by when the page has placed its own.
  map.on("moveend", map.redrawLabels);
  return (listed) => {
    names = listed.map(([name, lat, lon, style, first, last]) => {
      const [x, y] = [worldX(lon), worldY(lat)];
      return { name, first, last, style: NAME_STYLES[style], spot: { left: x, right: x, top: y, bottom: y } };
    });
    canvas.repaint();
  };
}
