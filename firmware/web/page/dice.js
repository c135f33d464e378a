// Dice, drawn.
import { button, h } from "./kit.js";

const FACES = [1, 2, 3, 4, 5, 6];
const NAMES = ["unknown", "ace", "two", "three", "four", "five", "six"];
// The cells of a three-by-three grid that hold a pip.
const PIPS = [[], [4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];

/** Face 0 is a die that has not been thrown or read. */
export function die(face, kind = "") {
  const pips = PIPS[face].map((cell) =>
    h("i", { "--row": Math.floor(cell / 3) + 1, "--column": (cell % 3) + 1 }),
  );
  return h("span", { class: `die ${kind}`, "data-face": face, role: "img", "aria-label": NAMES[face] }, pips);
}

/** A small row, as in a list of throws: the farm first, set apart. */
export function diceRow(thrown, kept = []) {
  return h(
    "span",
    { class: "dice-row" },
    kept.map((face) => die(face, "farmed")),
    thrown.map((face) => die(face)),
  );
}

export const facesOf = (dice) => dice.map(({ face }) => face);
export const throwRow = ({ thrown, kept }) => diceRow(facesOf(thrown), facesOf(kept));

/** The faces of a throw by their places: the kept dice, then the thrown ones. */
export const allFaces = ({ kept, thrown }) => facesOf([...kept, ...thrown]);

/** The six faces, to pick one from. */
export function facePad(onPick, attributes, ...more) {
  const key = (face) => button(die(face), () => onPick(face), { "aria-label": NAMES[face], ...attributes });
  return h("div", { class: "face-pad" }, FACES.map(key), more);
}
