// The plate under the felt says what comes next; the banner over it says what is wrong with the machine.
import { button, fit, h, openScreen, prose } from "./kit.js";
import { openHeld } from "./held.js";
import { commandButton, keepDrawn } from "./link.js";
import { openNamed } from "./menu.js";
import { capital, counted, handName, listed, purchase } from "./words.js";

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
  const held = state.held.length > 0 && button(`Count ${counted(state.held.length, "held throw")}…`, openHeld);
  if (!state.turn) {
    const words = state.buys.map(purchase).join(" ") || (held && "No game is on, so that was not counted.");
    return [words && prose("owed", words, 60), held];
  }
  if (state.hold) {
    const why = state.hold === "paused" ? "Paused" : "Still playing?";
    return [column("who", "Throws are not counted", why), held, commandButton("Resume", { type: "resume" })];
  }
  const { turn, mark } = state;
  const paced = mark && (mark.hand.shakes > 1 || state.phase === "horses");
  return [
    column("who", toDo(state), turn.player, "is up"),
    mark && column("mark", `To beat: ${holders(mark)}`, capital(handName(mark.hand, paced))),
  ];
}

const holders = ({ holders }) => (holders.length > 2 ? `${holders.length} are tied` : listed(holders));

function column(kind, small, large, more) {
  return h("div", { class: kind }, fit("big", more ? `${large} ${more}` : large), fit("little", small));
}

function toDo({ phase, turn, mark }) {
  if (phase === "toss") return "Toss one die by hand";
  if (turn.shakes) return `${counted(turn.shakes_left, "shake")} left${turn.can_stand && !mark ? ", or stand" : ""}`;
  return turn.shakes_left === 1 ? "One shake" : `Up to ${turn.shakes_left} shakes`;
}

export function banner({ banners }) {
  if (!banners.length) return null;
  const headlines = banners.map(({ code }) => TROUBLE[code] ?? "Something went wrong");
  return button(fit("", headlines.join(" · ")), () => openScreen(trouble), { kind: "danger" });
}

function trouble(screen) {
  screen.title("What is wrong");
  keepDrawn(screen, ({ banners }) => {
    if (!banners.length) return screen.close();
    screen.show(banners.map(({ text }) => h("p", { class: "card" }, text)));
    screen.actions(
      banners.some(({ code }) => code === "not_set_up") && button("Set up the camera", () => openNamed("setup")),
      button("Help", () => openNamed("help"), { kind: "primary" }),
    );
  });
}
