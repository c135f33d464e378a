// The game on one screen, under the house rules in force.
import { diceRow } from "./dice.js";
import { h } from "./kit.js";
import { now } from "./link.js";

export function open(screen) {
  const { house } = now.state;
  const step = (title, text, dice) =>
    h("li", { class: "card" }, h("h2", null, title, dice), h("p", null, text));
  const flops = {
    2: "One shake each.",
    3: "One shake each; up to three with three left.",
    all: "Up to three shakes each.",
  };
  screen.title("How to play");
  screen.show(
    h(
      "ol",
      { class: "how-to" },
      step(
        "Aces are wild",
        `This is three fives. More of a kind wins, then the higher number. ${
          house.ace_needed === "yes" ? "No ace is nuts: worth nothing." : "Here a hand needs no ace."
        }`,
        diceRow([1, 5, 5, 2, 6]),
      ),
      step(
        "Get out: out is good",
        `Toss one die to see who starts. ${flops[house.pace_from]} The best hand is out. A tie? ${
          house.ties === "all" ? "Everyone goes" : "They go"
        } again.`,
      ),
      step(
        "The last two play horses",
        "Best of three. The first takes up to three shakes; the other gets no more than that. Lose twice and you buy.",
      ),
      step(
        "Farm, or stand",
        `Between shakes, leave ${house.ace_needed === "yes" ? "an ace" : "any aces"} and one number on the mat. To stand, pass all five dice on. Off the mat, stacked or leaning? Throw again.`,
        diceRow([], [1, 5, 5]),
      ),
    ),
  );
}
