// A foul or a question on the felt: the photo, the words and the answers.
import { choiceButtons } from "./choices.js";
import { throwRow } from "./dice.js";
import { openFix, openRetype } from "./fix.js";
import { button, fit, h, openScreen, prose } from "./kit.js";
import { keepDrawn } from "./link.js";
import { photo } from "./photo.js";
import { familiar } from "./words.js";

// In letters.
const ROOM_IN_A_ROW = 56;
const BUTTON_EDGES = 4;
const ROOM_BESIDE_DICE = 70;

export function ruling({ felt, question }) {
  const { kind, throw: shown, headline, text } = felt;
  const rows = Math.ceil(letters(answers(felt, question)) / ROOM_IN_A_ROW);
  // Two rows of answers take the photo's room.
  const pictured = shown?.picture && rows !== 2;
  const drawn = shown && (pictured ? question && text.length < ROOM_BESIDE_DICE : true);
  return [
    pictured && photo(shown, (place) => openFix(shown.id, place), "felt"),
    h(
      "div",
      { class: `ruling ${kind} rows-${rows}` },
      fit("hand", familiar(headline)),
      prose("", familiar(text), pictured ? 110 : 150),
      drawn && throwRow(shown),
    ),
    h("div", { class: "answers" }, rows > 2 ? firstAndMore(felt, question) : answers(felt, question)),
  ];
}

const letters = (buttons) => buttons.reduce((sum, one) => sum + one.textContent.length + BUTTON_EDGES, 0);

function answers({ choices, throw: shown }, question) {
  if (!question || !shown) return choiceButtons(choices);
  const [label, open] = shown.thrown.length
    ? ["Other dice…", () => openFix(shown.id)]
    : ["Tap them in", () => openRetype(shown)];
  return [...choiceButtons(choices), button(label, open, { "data-throw": shown.id })];
}

function firstAndMore(felt, question) {
  const asked = JSON.stringify(felt.choices);
  function all(screen) {
    screen.title(felt.headline);
    screen.show(h("p", { class: "large" }, felt.text), h("div", { class: "tiles" }, answers(felt, question)));
    keepDrawn(screen, (state) => JSON.stringify(state.felt.choices) !== asked && screen.close());
  }
  return [
    answers(felt, question)[0],
    button("Other answers…", () => openScreen(all), { "data-asked": asked }),
  ];
}
