// The words under the dice. They come from the snapshot alone, so a reload shows the same moment.
import { diceRow } from "./dice.js";
import { farmHint, lying } from "./farm.js";
import { button, fit, h, openScreen, prose, script } from "./kit.js";
import { commandButton, now } from "./link.js";
import { oddsLine } from "./odds.js";
import { capital, handName, outcome, whoAndWhat } from "./words.js";

// Rulings that get their name in lights, the greatest first.
const MOMENTS = ["five_aces", "lost", "horse_apiece", "horse", "out", "tie", "horses", "starts", "toss_tie", "game"];
const AMENDS = ["corrected", "undone", "redone"];

export function call(state) {
  const latest = latestEvents(state);
  const moments = MOMENTS.flatMap((kind) => latest.filter((event) => event.kind === kind));
  const shown = lying(state);
  const amend = AMENDS.includes(latest[0]?.kind) && latest[0];
  const loser = state.loser && { kind: "lost", call: `${state.loser} buys`, reason: "" };
  const moment = !state.turn?.shakes && (moments[0] ?? loser);
  const others = moments.slice(1).filter(({ kind }) => kind !== "horses").map((event) => event.call);
  const headline = moment
    ? [script(`moment ${moment.kind}`, moment.call), shown && fit("whose", [whoAndWhat(shown), ...others].join(" · "))]
    : shown && [fit("hand", capital(hand(shown))), shown.player && fit("whose", `for ${shown.player}`)];
  const reason = amend ? amendment(amend, state.changes) : moment?.reason || latest.at(-1)?.reason || shown?.reason;
  return h("div", { class: "call" }, headline, footnote(state, reason), oddsLine(state));
}

/** What came of the newest throw or command: its events are numbered in one unbroken run. */
function latestEvents({ events }) {
  return events.filter((event, index) => events.at(-1).n - event.n === events.length - 1 - index);
}

function amendment({ kind, call, reason }, changes) {
  if (kind !== "corrected") return reason;
  return changes.length > 1 ? `${call}. That changes ${changes.length} things.` : `${call}. ${reason}`;
}

function hand(shown) {
  if (shown.tossed && shown.status === "counted") return `Tossed a ${shown.thrown[0].face}`;
  return shown.status === "counted" && shown.hand ? handName(shown.hand) : outcome(shown);
}

function footnote(state, reason) {
  const { advice, countdown, changes } = state;
  const note = (kind, text, ...more) => h("div", { class: `footnote ${kind}` }, more[0], prose("", text), more.slice(1));
  if (advice) {
    const { text, kind, dice, otherwise } = advice;
    return note(
      "advice",
      text,
      countdown && ticking(countdown),
      kind === "put_back" && diceRow([], dice),
      otherwise && commandButton(otherwise.label, otherwise.command, { kind: "primary" }),
    );
  }
  const hint = farmHint(state);
  if (hint) return note("advice", hint);
  return reason && note("", reason, null, changes.length > 1 && button("What changed", () => showChanges(changes), { "data-changes": changes }));
}

function showChanges(changes) {
  const build = (screen) => {
    screen.title("What the correction changed");
    screen.show(h("ol", { class: "list" }, changes.map((change) => h("li", { class: "card" }, change))));
  };
  openScreen(build, { yields: true });
}

function ticking({ ends_s }) {
  const clock = h("b", { class: "countdown", role: "timer" });
  function tick() {
    const leftMs = Math.max(0, ends_s * 1000 + now.clockMs - performance.now());
    clock.textContent = Math.ceil(leftMs / 1000);
    if (leftMs) setTimeout(tick, (leftMs % 1000) + 1);
  }
  tick();
  return clock;
}
