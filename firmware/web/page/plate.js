// The plate under the felt says what comes next.
import { choiceButton } from "./choices.js";
import { openHeld } from "./held.js";
import { button, fit, h, prose } from "./kit.js";
import { counted, familiar } from "./words.js";

export function plate({ plate: { headline, text, mark, mark_text, choices }, held, held_choices }) {
  return [
    headline ? column("who", headline, text) : text && prose("owed", familiar(text), held.length ? 30 : 60),
    mark && column("mark", mark, mark_text),
    held_choices.length > 0 && button(`Count ${counted(held.length, "held throw")}…`, openHeld),
    choices.map((choice) => choiceButton(choice)),
  ];
}

const column = (kind, big, little) =>
  h("div", { class: kind }, fit("big", familiar(big)), fit("little", familiar(little)));
