// The felt shows what has just happened: the dice and the call, a foul, or a question.
import { call, skipped } from "./call.js";
import { typedDice } from "./by-hand.js";
import { die, diceRow, facesOf } from "./dice.js";
import { farmed, farming, isFouled, lying, toggleFarm } from "./farm.js";
import { openFix } from "./fix.js";
import { button, fit, h, openScreen, prose, script } from "./kit.js";
import { MOST_PLAYERS, openLineUp } from "./line-up.js";
import { commandButton, keepDrawn } from "./link.js";
import { photo } from "./photo.js";
import { familiar, foulName } from "./words.js";

const ROOM_FOR_ANSWERS = 46;

export function felt(state) {
  if (state.phase === "idle") return welcome(state);
  const typed = typedDice(state);
  if (typed) return [tray(typed.map(([face, tag]) => slot(face, { tag }))), h("div", { class: "call" }, fit("hand", "Tap in the rest"))];
  if (state.question) return question(state);
  if (isFouled(state) && !state.advice) return foul(state);
  return [tray(dice(state)), call(state)];
}

function welcome({ held }) {
  const seen = held.at(-1);
  const count = (players) => button(String(players), () => openLineUp(Array(players).fill("")), { "aria-label": `${players} players` });
  return [
    script("welcome", "Who's shaking?"),
    seen ? diceRow(facesOf(seen.thrown), facesOf(seen.kept)) : h("p", { class: "large" }, "Tap the number of players"),
    h("div", { class: "counts" }, Array.from({ length: MOST_PLAYERS - 1 }, (_, index) => count(index + 2))),
  ];
}

const tray = (slots) => h("div", { class: "tray" }, h("div", null, slots));

function slot(face, { tag, kind = "", onTap, ...attributes }) {
  const content = [die(face), h("small", null, tag)];
  const classes = `slot ${kind} ${tag === "Farmed" ? "farmed" : ""}`;
  return onTap ? button(content, onTap, { kind: classes, ...attributes }) : h("span", { class: classes }, content);
}

function dice(state) {
  const shown = lying(state);
  if (!shown || skipped(state)) return Array.from({ length: state.phase === "toss" ? 1 : 5 }, () => slot(0, {}));
  const all = facesOf([...shown.kept, ...shown.thrown]);
  const counts = (face) => !shown.hand || face === 1 || String(face) === shown.hand.code[1];
  const rank = (index) => (index < shown.kept.length ? 0 : 20) + (counts(all[index]) ? 0 : 10) + all[index];
  const farm = farmed(state);
  const toPickUp = state.advice?.kind === "pick_up" ? [...state.advice.dice] : [];
  const pickUp = (face) => toPickUp.includes(face) && toPickUp.splice(toPickUp.indexOf(face), 1);
  const choosing = farming(state);
  const fixable = state.throws.some(({ id }) => id === shown.id);
  return [...all.keys()]
    .sort((a, b) => rank(a) - rank(b))
    .map((index) =>
      slot(all[index], {
        tag: pickUp(all[index]) ? "Pick up" : farm.has(index) && "Farmed",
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
    !shown.picture && shown.thrown.length > 0 && diceRow(facesOf(shown.thrown), facesOf(shown.kept)),
  );
  return [shown.picture && photo(shown, (index) => openFix(shown.id, index), "felt"), words, h("div", { class: "answers" }, buttons)];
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
    question.choices.map(({ label, command }, index) => commandButton(label, command, { kind: index ? null : "primary" }));
  function allChoices(screen) {
    screen.title(question.text);
    screen.show(h("div", { class: "tiles" }, choices()));
    keepDrawn(screen, (state) => state.question?.throw !== shown.id && screen.close());
  }
  const crowded = question.choices.map(({ label }) => `  ${label}  `).join("").length > ROOM_FOR_ANSWERS;
  return beside("question", shown, "One question", question.text + waiting, [
    crowded ? button("Answer…", () => openScreen(allChoices), { kind: "primary", "data-question": JSON.stringify(question) }) : choices(),
    button("Other dice…", () => openFix(shown.id, shown.thrown.length ? undefined : 0), { "data-throw": shown.id }),
  ]);
}
