// The felt shows what has just happened: the dice and the call, a foul, or a question.
import { typedDice } from "./by-hand.js";
import { call, skipped } from "./call.js";
import { allFaces, die, placesOf, throwRow } from "./dice.js";
import { farmed, farming, isFouled, lying, toggleFarm } from "./farm.js";
import { openFix, openRetype } from "./fix.js";
import { button, fit, h, openScreen, prose, script } from "./kit.js";
import { MOST_PLAYERS, openLineUp } from "./line-up.js";
import { commandButton, keepDrawn } from "./link.js";
import { photo } from "./photo.js";
import { familiar, foulName } from "./words.js";

// In letters.
const ROOM_FOR_ANSWERS = 46;
const ROOM_FOR_DICE = 70;

export function felt(state) {
  if (state.phase === "idle") return welcome(state);
  const typed = typedDice(state);
  if (typed)
    return [
      tray(typed.map(([face, tag]) => slot(face, { tag }))),
      h("div", { class: "call" }, fit("hand", "Tap in the rest")),
    ];
  if (state.question) return question(state);
  if (isFouled(state) && !state.advice) return foul(state);
  return [tray(dice(state)), call(state)];
}

function welcome({ held }) {
  const seen = held.at(-1);
  const count = (players) =>
    button(String(players), () => openLineUp(Array(players).fill("")), {
      "aria-label": `${players} players`,
    });
  return [
    script("welcome", "Who's shaking?"),
    seen ? throwRow(seen) : h("p", { class: "large" }, "Tap the number of players"),
    h(
      "div",
      { class: "counts" },
      Array.from({ length: MOST_PLAYERS - 1 }, (_, index) => count(index + 2)),
    ),
  ];
}

const tray = (slots) => h("div", { class: "tray" }, h("div", null, slots));

function slot(face, { tag, kind = "", onTap, ...attributes }) {
  const content = [die(face), h("small", null, tag)];
  const classes = `slot ${kind} ${tag === "Farmed" ? "farmed" : ""}`;
  return onTap
    ? button(content, onTap, { kind: classes, ...attributes })
    : h("span", { class: classes }, content);
}

function dice(state) {
  const shown = lying(state);
  if (!shown || skipped(state))
    return Array.from({ length: state.phase === "toss" ? 1 : 5 }, () => slot(0, {}));
  const all = allFaces(shown);
  const counts = (face) => !shown.hand || face === 1 || String(face) === shown.hand.code[1];
  // The farm comes first, then the dice that make the hand.
  const rank = (index) => (index < shown.kept.length ? 0 : 20) + (counts(all[index]) ? 0 : 10) + all[index];
  const farm = farmed(state);
  const toPickUp = placesOf(state.advice?.kind === "pick_up" ? state.advice.dice : [], shown);
  const choosing = farming(state);
  const fixable = state.throws.some(({ id }) => id === shown.id);
  return [...all.keys()]
    .sort((a, b) => rank(a) - rank(b))
    .map((index) =>
      slot(all[index], {
        tag: toPickUp.has(index) ? "Pick up" : farm.has(index) && "Farmed",
        kind: counts(all[index]) || farm.has(index) || shown.hand.code === "nuts" ? "" : "spare",
        onTap: fixable && (() => (choosing ? toggleFarm(index) : openFix(shown.id, index))),
        pressed: choosing ? farm.has(index) : undefined,
        "data-die": `${shown.id}/${index}`,
      }),
    );
}

function beside(kind, shown, headline, text, buttons) {
  const words = h(
    "div",
    { class: `ruling ${kind}` },
    fit("hand", headline),
    prose("", familiar(text)),
    (!shown.picture || (kind === "question" && text.length < ROOM_FOR_DICE)) && throwRow(shown),
  );
  return [
    shown.picture && photo(shown, (index) => openFix(shown.id, index), "felt"),
    words,
    h("div", { class: "answers" }, buttons),
  ];
}

function foul({ showing }) {
  const overrule = showing.foul !== "bad_farm" && showing.thrown.length > 0;
  return beside("foul", showing, `${foulName(showing.foul)}!`, showing.reason, [
    overrule && commandButton("It was fine: count it", { type: "count", throw: showing.id }),
  ]);
}

function question({ question, throws }) {
  const shown = throws.find(({ id }) => id === question.throw);
  const waiting = question.queued ? ` (${question.queued} more waiting)` : "";
  const choices = () =>
    question.choices.map(({ label, command }, index) =>
      commandButton(label, command, { kind: index ? null : "primary" }),
    );
  function allChoices(screen) {
    screen.title(question.text);
    screen.show(h("div", { class: "tiles" }, choices()));
    keepDrawn(screen, (state) => state.question?.throw !== shown.id && screen.close());
  }
  const crowded = question.choices.map(({ label }) => `  ${label}  `).join("").length > ROOM_FOR_ANSWERS;
  return beside("question", shown, "One question", question.text + waiting, [
    crowded
      ? button("Answer…", () => openScreen(allChoices), {
          kind: "primary",
          "data-question": JSON.stringify(question),
        })
      : choices(),
    button(
      shown.thrown.length ? "Other dice…" : "Tap them in",
      () => (shown.thrown.length ? openFix(shown.id) : openRetype(shown)),
      { "data-throw": shown.id },
    ),
  ]);
}
