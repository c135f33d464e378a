// The felt shows what has just happened: the dice and the call, a foul, or a question.
import { typedDice } from "./by-hand.js";
import { call } from "./call.js";
import { die } from "./dice.js";
import { farming, isFarmed, toggleFarm } from "./farm.js";
import { openFix } from "./fix.js";
import { button, fit, h } from "./kit.js";
import { ruling } from "./ruling.js";
import { welcome } from "./welcome.js";

export function felt(state) {
  const typed = typedDice(state);
  if (typed) return [tray(typed.map(slot)), h("div", { class: "call" }, fit("hand", "Tap in the rest"))];
  if (state.felt.kind === "welcome") return welcome(state);
  if (state.felt.kind !== "dice" && !farming(state)) return ruling(state);
  return [tray(state.felt.dice.map((one) => tappable(state, one))), call(state)];
}

const tray = (slots) => h("div", { class: "tray" }, h("div", null, slots));

function slot({ face, label, kept, dimmed, onTap, attributes }) {
  const content = [die(face), h("small", null, label)];
  const kind = `slot ${kept ? "farmed" : dimmed ? "dimmed" : ""}`;
  return onTap ? button(content, onTap, { kind, ...attributes }) : h("span", { class: kind }, content);
}

/** A tap sets the die aside while a farm is being chosen, and otherwise corrects it. */
function tappable(state, one) {
  const attributes = { "data-die": `${one.id} ${one.throw}/${one.place}` };
  if (!farming(state)) {
    const onTap = state.can_fix && one.throw !== null && (() => openFix(one.throw, one.place));
    return slot({ ...one, onTap, attributes });
  }
  const kept = isFarmed(state, one);
  return slot({
    ...one,
    kept,
    label: kept === one.kept ? one.label : kept && "Keep",
    onTap: () => toggleFarm(one),
    attributes: { ...attributes, pressed: kept },
  });
}
