// Throws that were seen while no game was counting.
import { choiceButton } from "./choices.js";
import { throwRow } from "./dice.js";
import { button, h, openScreen } from "./kit.js";
import { openLineUp } from "./line-up.js";
import { keepDrawn } from "./link.js";

export function openHeld() {
  openScreen((screen) => {
    screen.title("Count from which throw?");
    keepDrawn(screen, ({ held, held_choices, turn }) => {
      if (!held.length) return screen.close();
      const row = (shown, index) =>
        h(
          "li",
          { class: "card row" },
          h("span", { class: "grow" }, `${index + 1}. `, throwRow(shown)),
          !turn && button("New game from here", () => openLineUp(["", ""], shown.id)),
          held_choices.find((one) => one.throw === shown.id)?.choices.map((choice) => choiceButton(choice)),
        );
      screen.show(h("ol", { class: "list" }, held.map(row)));
    });
  });
}
