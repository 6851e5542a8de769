"use strict";
// Shows one post's answer: its marked text, its places in a list and on the map, and its entities.

const LISTED_MENTIONS = 200;

/** The API's offsets count code points. */
function markedPost({ text, mentions }) {
  const characters = Array.from(text);
  const between = (from, to) => characters.slice(from, to).join("");
  const post = postElement({ className: "post" }, text);
  post.replaceChildren();
  mentions.forEach((mention, at) => post.append(
    between(mentions[at - 1]?.end ?? 0, mention.start),
    element("mark", { className: mention.link ? "" : "unlinked" }, mention.text),
  ));
  post.append(between(mentions.at(-1)?.end ?? 0));
  return post;
}

function mentionList(mentions, item, none) {
  const items = mentions.slice(0, LISTED_MENTIONS).map(item);
  const unlisted = mentions.length - items.length;
  if (unlisted) items.push(element("li", {}, `And ${counted(unlisted, "more name")}; a file’s report has them all.`));
  return element("ul", { className: "mentions" }, ...(items.length ? items : [element("li", {}, none)]));
}

const placesOf = (mentions) => mentions.slice(0, LISTED_MENTIONS)
  .flatMap((mention) => [mention, ...(mention.alternatives ?? [])]).map(({ link }) => link).filter(Boolean);

/** A row has one pin, such as "1" for the first name's link and "1b" for its first alternative. */
function pinsOf(mentions) {
  const listed = mentions.slice(0, LISTED_MENTIONS);
  const pins = new Map();
  const add = (place, label, isOther) => pins.has(place.id) || pins.set(place.id, { place, label, isOther });
  listed.forEach(({ link }, at) => link && add(link, `${at + 1}`, false));
  listed.forEach(({ alternatives = [] }, at) =>
    alternatives.forEach(({ link }, rank) => add(link, `${at + 1}${"bcdefghij"[rank]}`, true)));
  return pins;
}

/** Draws the result in `markers`, and returns its list. */
function showMentions(result, markers, map) {
  const { mentions, location } = result;
  const pins = pinsOf(mentions);
  const describe = (place) => element("span", {}, ...placeLabel(place));
  const retellers = [];
  for (const pin of pins.values()) {
    const icon = pinIcon(pin.label, pin.isOther ? "other" : "");
    pin.marker = L.marker([pin.place.lat, pin.place.lon], { icon, keyboard: false, zIndexOffset: pin.isOther ? 0 : 500 })
      .bindTooltip(() => describe(pin.place), { direction: "top" })
      .addTo(markers);
  }

  function choice({ link, confidence }, isOther) {
    if (!link) return element("p", {}, `A place, but linked to none in the gazetteer · confidence ${confidence}`);
    const pin = pins.get(link.id);
    const label = describe(link);
    retellers.push(() => label.replaceChildren(...placeLabel(link)));
    const extent = link.radius_km ? ` ± ${link.radius_km} km` : "";
    const facts = ` confidence ${confidence} · ${coordinates(link, link.radius_km < 2 ? 4 : 2)}${extent} · `;
    const onclick = () => {
      showPlaces(map, [link]);
      map.getContainer().scrollIntoView({ block: "nearest" });
    };
    const button = element(
      "button", { className: isOther ? "choice other" : "choice", onclick },
      element("span", { className: pin.isOther ? "pin other" : "pin" }, pin.label),
      element("span", {}, isOther ? " or " : " ", label, element("small", {}, facts, isolated(link.id))),
    );
    for (const type of ["mouseenter", "focus"]) button.addEventListener(type, () => pin.marker.openTooltip());
    for (const type of ["mouseleave", "blur"]) button.addEventListener(type, () => pin.marker.closeTooltip());
    return button;
  }

  const list = mentionList(mentions, (mention) => element(
    "li", {}, element("b", {}, isolated(mention.text)),
    choice(mention, false), ...(mention.alternatives ?? []).map((other) => choice(other, true)),
  ), "No place found.");
  if (location !== undefined) list.append(locationItem(result, markers));
  return { list, retell: () => retellers.forEach((retell) => retell()) };
}

function locationItem({ text, location }, markers) {
  if (!location) return element("li", {}, "No location.");
  const { lat, lon, radius_km, start, end, method } = location;
  const style = { radius: 1000 * radius_km, color: CHOSEN, weight: 1, interactive: false };
  L.circle([lat, lon], style).addTo(markers);
  L.circleMarker([lat, lon], { ...style, radius: 3 }).addTo(markers);
  const words = isolated(Array.from(text).slice(start, end).join(""));
  const point = ` (${method}) at ${coordinates(location, 4)} ± ${radius_km} km`;
  return element("li", {}, element("b", {}, "Location"), ": ", words, point);
}

function entityList(result) {
  const describe = ({ link, confidence }) => {
    const name = link ? isolated(link.name) : "not in the knowledge base";
    const opens = { href: link?.url, target: "_blank", rel: "noopener noreferrer" };
    const shown = /^https?:\/\//.test(link?.url) ? element("a", opens, name) : name;
    return [shown, element("small", {}, ` · confidence ${confidence}`)];
  };
  return mentionList(result.mentions, (mention) => element(
    "li", {}, element("b", {}, isolated(mention.text)),
    mention.type ? ` (${mention.type.toLowerCase()}): ` : ": ", ...describe(mention),
    ...(mention.alternatives ?? []).map((other) => element("div", {}, "or ", ...describe(other))),
  ), "No entity found.");
}
