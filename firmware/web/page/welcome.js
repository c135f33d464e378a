// The felt while no game is on.
import { throwRow } from "./dice.js";
import { button, fit, h, script } from "./kit.js";
import { FEWEST_PLAYERS, MOST_PLAYERS, openLineUp } from "./line-up.js";

export function welcome({ felt }) {
  const count = (players) =>
    button(String(players), () => openLineUp(Array(players).fill("")), {
      "aria-label": `${players} players`,
    });
  const counts = Array.from(
    { length: MOST_PLAYERS - FEWEST_PLAYERS + 1 },
    (_, more) => FEWEST_PLAYERS + more,
  );
  return [
    script("welcome", felt.headline),
    felt.throw ? throwRow(felt.throw) : fit("large", felt.text),
    h("div", { class: "counts" }, counts.map(count)),
  ];
}
