// The buttons along the bottom. Each keeps its place, so that a hand learns where it is.
import { openChanges, openFix } from "./fix.js";
import { byHand, toggleByHand } from "./input-mode.js";
import { button, openNamed } from "./kit.js";
import { openLineUp } from "./line-up.js";
import { commandButton } from "./link.js";

export function rail(state) {
  const key = (letter, enabled, more) => ({ "aria-keyshortcuts": letter, disabled: !enabled, ...more });
  const playing = [
    button("Players", () => openNamed("players"), key("P", true)),
    button("Tap in", toggleByHand, key("T", true, { pressed: byHand(state) })),
    commandButton("Stand", { type: "stand" }, key("S", state.turn?.can_stand, { kind: "primary" })),
  ];
  const between = [
    button("How to play", () => openNamed("how-to-play")),
    state.phase === "over"
      ? button("New game", () => openLineUp(state.seats.filter(({ left }) => !left).map(({ name }) => name)))
      : button("History", () => openNamed("history")),
    commandButton("Rematch", { type: "rematch" }, { kind: "primary", disabled: !state.seats.length }),
  ];
  return [
    button("Menu", () => openNamed("menu"), key("M", true, { kind: "quiet" })),
    commandButton("Undo", { type: "undo" }, key("U", state.undo, { title: state.undo })),
    // Right after a correction there is nothing to redo, so its place is free.
    state.changes.length > 1 && !state.redo
      ? button("Changes", openChanges, { kind: "primary" })
      : commandButton("Redo", { type: "redo" }, key("R", state.redo, { title: state.redo })),
    button("Fix a throw", () => openFix(), key("F", state.throws.length)),
    state.turn ? playing : between,
  ];
}
