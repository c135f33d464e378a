// The rules of each game, a step at a time, under the house rules in force.
import { diceRow } from "./dice.js";
import { api, button, h } from "./kit.js";
import { now } from "./link.js";

export async function open(screen) {
  screen.title("How to play");
  const games = await api("/api/game-list");
  function show(game, step) {
    const stepButton = (one, index) =>
      button(`${index + 1}. ${one.title}`, () => show(game, one), { pressed: one === step });
    const gameButton = (one) => button(one.title, () => show(one, one.how_to[0]), { pressed: one === game });
    screen.show(
      h("div", { class: "how-to" }, h("nav", null, game.how_to.map(stepButton)), step && card(step)),
    );
    screen.actions(games.length > 1 && games.map(gameButton));
  }
  const game = games.find(({ name }) => name === now.state.kind) ?? games[0];
  show(game, game.how_to[0]);
}

function card({ text, examples }) {
  const example = ({ thrown, kept, caption }) => h("li", null, diceRow(thrown, kept), caption);
  return h(
    "div",
    { class: "card stack" },
    h("p", null, text),
    h("ul", { class: "stack" }, examples.map(example)),
  );
}
