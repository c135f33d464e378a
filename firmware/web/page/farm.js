// Which dice on the felt are farmed. With no real dice to set aside, in the demo or by hand, they are tapped.
import { allFaces, facesOf, placesOf } from "./dice.js";
import { byHand } from "./input-mode.js";
import { now, redraw } from "./link.js";

let tapped = { on: null, places: null };

/** The throw whose dice are drawn: in mid-turn the one that the player holds, whatever has been seen since. */
export function lying({ turn, held, throws, showing }) {
  return held.at(-1) || (turn?.shakes && throws.findLast(({ status }) => status === "counted")) || showing;
}

export const isFouled = ({ turn, hold, showing }) =>
  Boolean(turn && !hold && showing?.status === "foul" && showing.seat === turn.seat);
export const farming = (state) =>
  Boolean(state.turn?.can_stand && !state.hold && (now.options.demo || byHand(state)));

const facesLying = (state) => allFaces(lying(state));
const identity = (state) => `${lying(state).id}: ${facesLying(state)}`;

/** The places of the farmed dice. */
export function farmed(state) {
  if (farming(state) && tapped.on === identity(state)) return tapped.places;
  const midTurn = state.turn?.shakes > 0 && !state.held.length;
  const seen = state.advice?.kind === "farm" ? state.advice.dice : null;
  return placesOf(midTurn ? (seen ?? state.turn.farm) : facesOf(lying(state).kept), lying(state));
}

export function toggleFarm(place) {
  const places = new Set(farmed(now.state));
  if (!places.delete(place)) places.add(place);
  tapped = { on: identity(now.state), places };
  redraw();
}

/** The faces to leave out of the cup for the next throw. */
export function farmFaces(state) {
  if (!farming(state)) return state.turn?.farm ?? [];
  return [...farmed(state)].map((place) => facesLying(state)[place]).sort();
}

export const farmIsLegal = (state) =>
  !farming(state) || state.turn.farms.some((farm) => `${farm}` === `${farmFaces(state)}`);

export function farmHint(state) {
  if (farmIsLegal(state)) return null;
  const needs =
    state.house.ace_needed === "yes"
      ? "an ace and at most one other number"
      : "aces and at most one other number";
  return `That is not a farm: keep ${needs}, four dice at most.${state.house.farm === "locked" ? " Farmed dice stay." : ""}`;
}
