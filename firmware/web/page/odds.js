// The odds, for an owner who has turned them on. They follow the ruling, and never hold it up.
import { api, fit } from "./kit.js";
import { now, redraw } from "./link.js";
import { familiar } from "./words.js";

let asked = { revision: null, odds: null };

export function oddsLine({ phase, revision }) {
  if (!now.options.odds || phase !== "horses") return null;
  if (asked.revision !== revision) {
    const asking = (asked = { revision, odds: null });
    api("/api/odds")
      .then(
        (odds) => (asking.odds = odds),
        () => {},
      )
      .then(redraw);
  }
  // The blank keeps the line's place, so that the dice do not jump when it arrives.
  return fit("odds", asked.odds ? familiar(inWords(asked.odds)) : "\u00a0");
}

function inWords({ player, win, best }) {
  // Only what is certain may be shown as certain.
  const percent = win > 0 && win < 1 ? Math.min(99, Math.max(1, Math.round(win * 100))) : win * 100;
  const chance = `${player}: ${percent}% to win this horse`;
  if (best === null) return chance;
  return `${chance}. Best: ${best === "stand" ? "stand" : best.length ? `farm ${best.join("-")}` : "shake all five"}`;
}
