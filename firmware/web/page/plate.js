// The plate under the felt says what comes next; the banner over it says what is wrong with the machine.
import { isFouled } from "./farm.js";
import { openHeld } from "./held.js";
import { button, fit, h, openNamed, openScreen, prose } from "./kit.js";
import { commandButton, keepDrawn } from "./link.js";
import { capital, counted, familiar, handName, listed, purchases } from "./words.js";

const TROUBLE = {
  not_set_up: "No camera set up: tap the dice in",
  camera: "The camera is down: tap the dice in",
  engine: "The dice cannot be read: tap them in",
  not_saving: "Not saving: play goes on",
  sensor: "The shake sensor is being ignored",
  journal: "Trouble with the history file",
  rig: "Trouble with the camera's set-up",
  settings: "Trouble with the settings file",
};

export function plate(state) {
  const { turn, mark, hold, question } = state;
  const held =
    state.held.length > 0 && button(`Count ${counted(state.held.length, "held throw")}…`, openHeld);
  if (question) return column("who", "Tap an answer", "Later throws wait: none is lost");
  if (!turn) {
    const words = purchases(state.buys) || (held && "No game is on, so that was not counted.");
    return [words && prose("owed", familiar(words), held ? 30 : 60), held];
  }
  if (hold) {
    const why = hold === "paused" ? "Paused" : "Still playing?";
    return [column("who", why, "Throws are not counted"), held, commandButton("Resume", { type: "resume" })];
  }
  const paced = mark && (mark.hand.shakes > 1 || state.phase === "horses");
  return [
    column("who", `${turn.player} is up`, toDo(state)),
    mark && column("mark", capital(handName(mark.hand, paced)), `To beat: ${holders(mark)}`),
  ];
}

const holders = ({ holders }) => (holders.length > 2 ? `${holders.length} are tied` : listed(holders));
const column = (kind, big, little) =>
  h("div", { class: kind }, fit("big", familiar(big)), fit("little", familiar(little)));

function toDo(state) {
  const { phase, turn, mark } = state;
  if (phase === "toss") return "Toss one die by hand";
  const left = `${counted(turn.shakes_left, "shake")} left`;
  if (isFouled(state)) return `Throw again: ${left}`;
  if (turn.shakes) return mark ? left : `${left}, or stand`;
  return turn.shakes_left === 1 ? "One shake" : `Up to ${turn.shakes_left} shakes`;
}

export const notSetUp = ({ banners }) => banners.some(({ code }) => code === "not_set_up");

export function banner({ banners }) {
  if (!banners.length) return null;
  const headlines = banners.map(({ code }) => TROUBLE[code] ?? "Something went wrong");
  return button(fit("", headlines.join(" · ")), () => openScreen(trouble), { kind: "danger" });
}

function trouble(screen) {
  screen.title("What is wrong");
  keepDrawn(screen, (state) => {
    if (!state.banners.length) return screen.close();
    screen.show(state.banners.map(({ text }) => h("p", { class: "card" }, text)));
    screen.actions(
      notSetUp(state) && button("Set up the camera", () => openNamed("setup")),
      button("Help", () => openNamed("help"), { kind: "primary" }),
    );
  });
}
