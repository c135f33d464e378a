// The words under the dice. They come from the snapshot alone, so a reload shows the same moment.
import { diceRow } from "./dice.js";
import { farmHint, lying } from "./farm.js";
import { fit, h, prose, script } from "./kit.js";
import { commandButton, now } from "./link.js";
import { oddsLine } from "./odds.js";
import { capital, familiar, outcome, whoAndWhat } from "./words.js";

// Rulings that get their name in lights, the greatest first.
const MOMENTS = [
  "five_aces",
  "lost",
  "horse_apiece",
  "horse",
  "out",
  "tie",
  "horses",
  "starts",
  "toss_tie",
  "game",
];
const AMENDS = ["corrected", "undone", "redone"];

export function call(state) {
  const latest = latestEvents(state);
  const shown = skipped(state) ? null : lying(state);
  const [moment, ...lesser] = moments(state, latest);
  const amend = latest.find(({ kind }) => AMENDS.includes(kind));
  const reason = amend ? amendment(amend, state.changes) : (moment ?? latest.at(-1) ?? shown)?.reason;
  const also = [shown && whoAndWhat(shown), ...lesser.map((event) => event.call)].filter(Boolean).join(" · ");
  const headline = moment
    ? [script(`moment ${moment.kind}`, familiar(moment.call)), also && fit("whose", familiar(also))]
    : plainCall(shown, latest);
  return h("div", { class: "call" }, headline, footnote(state, reason), oddsLine(state));
}

function moments({ countdown, turn, loser, throws, mark }, latest) {
  if (countdown) return [{ kind: "standing", call: `Does ${turn.player} stand?` }];
  const events = MOMENTS.flatMap((kind) => latest.filter((event) => event.kind === kind));
  if (events.length) return events;
  if (loser) return [{ kind: "lost", call: `${loser} buys` }];
  return throws.length || mark ? [] : [{ kind: "game", call: "New game" }];
}

/** What came of the newest throw or command: its events are numbered in one unbroken run. */
function latestEvents({ events }) {
  return events.filter((event, index) => events.at(-1).n - event.n === events.length - 1 - index);
}

/** Whether the last turn was skipped, so that the dice on the mat are not its own. */
export function skipped(state) {
  const ended = latestEvents(state).find((event) => event.kind === "turn" && event.throw === null);
  return ended && (ended.player !== state.showing?.player || ended.hand.code !== state.showing.hand?.code);
}

function amendment({ kind, call, reason }, changes) {
  if (kind !== "corrected") return reason;
  return changes.length > 1
    ? `${call}. That changes ${changes.length} things: tap Changes.`
    : `${call}. ${reason}`;
}

function plainCall(shown, latest) {
  // A stand or a skip ends a turn with no throw of its own.
  const ended = latest.findLast(({ kind }) => kind === "turn");
  const told = ended?.throw === null ? { ...ended, status: "counted" } : shown;
  if (!told) return null;
  return [fit("hand", capital(outcome(told))), told.player && fit("whose", familiar(`for ${told.player}`))];
}

function footnote(state, reason) {
  const { advice, countdown } = state;
  if (advice) {
    return h(
      "div",
      { class: "footnote advice" },
      countdown && ticking(countdown),
      advice.kind === "put_back" && diceRow([], advice.dice),
      prose("", familiar(advice.text)),
      advice.otherwise &&
        commandButton(familiar(advice.otherwise.label), advice.otherwise.command, { kind: "primary" }),
    );
  }
  const hint = farmHint(state);
  if (hint) return h("div", { class: "footnote advice" }, prose("", hint));
  return h("div", { class: "footnote" }, reason && prose("", familiar(reason)));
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
