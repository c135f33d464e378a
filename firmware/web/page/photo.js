// The photo of a throw, closed in on its dice. A tap anywhere picks the nearest die, since they are small.
import { api, button, fill, h } from "./kit.js";

const MARGIN_DICE = 2;
const kept = new Map();

function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return fill(element, ...children);
}

/** Each `place` on the page keeps its photo until the throw changes, so that redrawing never fetches it again. */
export function photo(shown, onPick, place, picked) {
  const dice = [...shown.kept, ...shown.thrown];
  const key = JSON.stringify([shown.picture, dice, picked]);
  if (kept.get(place)?.key !== key)
    kept.set(place, { key, element: frame(shown.picture, dice, picked, place) });
  return Object.assign(kept.get(place), { onPick }).element;
}

function frame(picture, dice, picked, place) {
  function pick({ clientX, clientY }) {
    const toPicture = element.querySelector("svg")?.getScreenCTM().inverse();
    const tap = new DOMPoint(clientX, clientY).matrixTransform(toPicture);
    const distances = dice.map(({ x, y, size }) => (size ? Math.hypot(x - tap.x, y - tap.y) : Infinity));
    return kept.get(place).onPick(Math.max(0, distances.indexOf(Math.min(...distances))));
  }
  const element = button(null, pick, {
    kind: "photo",
    "aria-label": "Photo of the throw",
    "data-picture": picture,
  });
  const gone = () => h("span", { class: "note" }, "The photo is no longer kept.");
  api(`/api/pictures/${picture}`)
    .then((crop) => (crop ? ringed(picture, crop, dice, picked) : gone()), gone)
    .then((content) => fill(element, content));
  return element;
}

function ringed(picture, { left, top, width, height }, dice, picked) {
  const seen = dice.filter(({ size }) => size);
  const margin = MARGIN_DICE * Math.max(...seen.map(({ size }) => size));
  function span(axis, from, length) {
    if (!seen.length) return [from, length];
    const start = Math.max(from, Math.min(...seen.map((die) => die[axis])) - margin);
    return [start, Math.min(from + length, Math.max(...seen.map((die) => die[axis])) + margin) - start];
  }
  const [[x, wide], [y, tall]] = [span("x", left, width), span("y", top, height)];
  const ring = (die, index) => {
    const kind = index === picked ? "picked" : die.marked && "marked";
    const at = { cx: die.x, cy: die.y, r: die.size * 1.25 };
    return (
      kind && die.size > 0 && [svg("circle", { ...at, class: "edge" }), svg("circle", { ...at, class: kind })]
    );
  };
  const image = svg("image", { href: `/api/pictures/${picture}/photo.jpg`, x: left, y: top, width, height });
  return svg("svg", { viewBox: `${x} ${y} ${wide} ${tall}` }, image, dice.map(ring));
}
