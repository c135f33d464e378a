// Throws that were seen while no game was counting.
import { throwRow } from "./dice.js";
import { button, h, openScreen } from "./kit.js";
import { openLineUp } from "./line-up.js";
import { commandButton, keepDrawn } from "./link.js";

export function openHeld() {
  openScreen((screen) => {
    screen.title("Count from which throw?");
    keepDrawn(screen, (state) => {
      if (!state.held.length) return screen.close();
      const row = (shown, index) =>
        h(
          "li",
          { class: "card row" },
          h("span", { class: "grow" }, `${index + 1}. `, throwRow(shown)),
          ways(state, shown.id),
        );
      screen.show(h("ol", { class: "list" }, state.held.map(row)));
    });
  });
}

function ways({ turn, seats }, count_from) {
  if (turn) return commandButton("Resume from here", { type: "resume", count_from });
  return [
    button("New game from here", () => openLineUp(["", ""], count_from)),
    seats.length > 0 && commandButton("Rematch from here", { type: "rematch", count_from }),
  ];
}
