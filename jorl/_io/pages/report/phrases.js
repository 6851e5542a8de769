// The page's wording of counts, places and filters.

const NUMBERS = new Intl.NumberFormat("en");
const number = (count) => NUMBERS.format(count);
const counted = (count, noun, plural = `${noun}s`) => `${number(count)} ${count === 1 ? noun : plural}`;
const postCount = ({ total, isEstimate }) =>
  isEstimate ? `about ${counted(Number(total.toPrecision(3)), "post")}` : counted(total, "post");
const capitalised = (text) => text[0].toUpperCase() + text.slice(1);
const areaText = (area) => [area.name, ...holdersOf(area)].join(", ");
const radiusText = (km) => (km < 1 ? `${Math.round(1000 * km)} m` : `${number(km)} km`);

let namesakes;

/** The places that share its name, itself included. */
function namesakesOf(place) {
  if (place.method) return [place]; // a point shows its coordinates
  if (!namesakes) {
    namesakes = new Map();
    for (const each of data.places) {
      if (each.method) continue;
      const key = each.name.toLowerCase();
      namesakes.get(key)?.push(each) ?? namesakes.set(key, [each]);
    }
  }
  return namesakes.get(place.name.toLowerCase());
}

/** Its kind and areas, and whatever else sets it apart from its namesakes. */
function detailsOf(place) {
  const group = namesakesOf(place);
  if (!group.isToldApart) {
    for (const each of group) each.district = data.districts[each.at];
    tellApart(group).isToldApart = true;
  }
  const details = placeDetails(place);
  if (place.method) return [...details, ` · ${coordinates(place, 4)}`];
  // Posts may be located at one row with different radii.
  const isRepeated = data.isOfLocations && group.some((each) => each !== place && each.id === place.id);
  return isRepeated ? [...details, ` · within ${radiusText(place.radius_km)}`] : details;
}

/** Its name, with the widest area that no namesake of some weight shares. */
function shortName(place) {
  const { counts } = shown.selection;
  const others = namesakesOf(place).filter(
    (other) => other !== place && 10 * counts[other.at] >= counts[place.at],
  );
  if (!others.length) return place.name;
  const district = (each) => data.districts[each.at];
  const ways = [(x) => x.country_name, (x) => x.admin1, (x) => x.admin2, district, (x) => x.kind];
  const isOwn = (way) =>
    way(place) && way(place) !== place.name && others.every((x) => way(x) !== way(place));
  // Inside one country, a state says more than the country does.
  const way =
    (isOwn(ways[1]) && others.some((x) => x.country === place.country) && ways[1]) || ways.find(isOwn);
  if (place.kind === "country" || !way) return place.name;
  const differsInKind = isOwn(ways.at(-1)) && ways.indexOf(way) > 1;
  return differsInKind ? `${place.name} (${place.kind})` : `${place.name}, ${way(place)}`;
}

function filterPhrases() {
  const { search, area, box, kind, confidence, from, to } = state;
  return [
    search && `matching “${search}”`,
    area && `in ${data.areas.has(area) ? areaText(data.areas.get(area)) : area}`,
    box && `inside the box ${box}`,
    kind && `of the kind ${kind}`,
    confidence && `confidence at least ${confidence}`,
    from && from === to
      ? `during ${from}`
      : [from && `from ${from}`, to && `to ${to}`].filter(Boolean).join(" "),
  ].filter(Boolean);
}

/** What the report has only in part, for the page and for each download. */
function samplingNotes() {
  return [
    data.samplingStep > 1 &&
      `Counts are estimates: past the rarest places, one post in ${data.samplingStep} was drawn at random to stand for the others`,
    texts.total < data.postCount &&
      `Only ${counted(texts.total, "post")} kept a text and an author, drawn over places, time and confidence. The others still count`,
    texts.areCut && "Texts are cut to the words around their mentions, at […]",
    !texts.hasAllIds && "Posts whose text is not kept have no id either",
  ].filter(Boolean);
}
