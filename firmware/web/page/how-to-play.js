// The rules, a step at a time, under the house rules in force.
import { diceRow } from "./dice.js";
import { button, h } from "./kit.js";
import { now } from "./link.js";

export function open(screen) {
  const steps = barDice(now.state.house);
  function show(shown) {
    const { title, text, examples = [] } = steps[shown];
    const tab = (step, index) =>
      button(`${index + 1}. ${step.title}`, () => show(index), { pressed: index === shown });
    const example = ({ thrown, kept, caption }) => h("li", null, diceRow(thrown, kept), caption);
    screen.show(
      h(
        "div",
        { class: "how-to" },
        h("nav", { class: "stack" }, steps.map(tab)),
        h(
          "div",
          { class: "card stack" },
          h("h2", null, title),
          h("p", null, text),
          h("ul", { class: "stack" }, examples.map(example)),
        ),
      ),
    );
  }
  screen.title("How to play");
  show(0);
}

function barDice(house) {
  const aceNeeded = house.ace_needed === "yes";
  const shakes = {
    2: "Everyone shakes all five dice once.",
    3: "Everyone shakes all five dice once, or up to three times when three players are left.",
    all: "The first player shakes up to three times, and the rest no more than that.",
  };
  return [
    {
      title: "The idea",
      text: "Don't be the last one in: the loser buys the round. Take turns to shake five dice from the cup onto the mat. The camera reads them, and this screen says who is next. To begin, each toss one die by hand: the highest starts.",
    },
    {
      title: "Hands",
      text: `Ones are called aces, and are wild: they match any number. More of a kind wins, then the higher number. ${aceNeeded ? "With no ace you have nothing: nuts." : "Here a hand needs no ace."}`,
      examples: [
        { thrown: [1, 1, 2, 2, 6], caption: "Four twos, which beats" },
        { thrown: [1, 5, 5, 2, 6], caption: "three fives, which beats" },
        { thrown: [6, 6, 5, 3, 2], caption: aceNeeded ? "nuts: no ace." : "two sixes." },
      ],
    },
    {
      title: "Getting out",
      text: `${shakes[house.pace_from]} The best hand is out, which is good: that player is safe. If the best is tied, ${house.ties === "all" ? "everyone goes" : "those players go"} again. Go round until two are left.`,
    },
    {
      title: "The last two",
      text: "They play best of three, and each round is called a horse. The first shakes up to three times; the other gets no more shakes than that. The worse hand gets a horse. Two horses, and you buy.",
    },
    {
      title: "Keeping dice",
      text: `Between shakes you may farm: leave ${aceNeeded ? "at least one ace" : "any aces"}, and dice of one other number, on the mat, and shake the rest. To stand on what you have, pass all five dice on.`,
      examples: [{ kept: [1, 5, 5], thrown: [2, 6], caption: "Farm 1-5-5, shake two." }],
    },
    {
      title: "Fouls",
      text: `A die that is ${house.off_mat === "reroll" ? "off the mat, " : ""}stacked, leaning, late or lying on something is a foul. There is no penalty: shake those dice again. If the screen gets anything wrong, tap Fix a throw.`,
    },
  ];
}
