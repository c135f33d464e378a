// The way to every screen that is not the table. They are fetched when first opened.
import { button, h, openScreen } from "./kit.js";

const SCREENS = {
  menu: { yields: true },
  players: {},
  "how-to-play": { label: "How to play", yields: true },
  history: { label: "Past games", yields: true },
  standings: { label: "Standings", yields: true },
  regulars: { label: "Regulars" },
  settings: { label: "Owner's settings" },
  help: { label: "Help" },
  setup: {},
};

export function openNamed(name) {
  if (!Object.hasOwn(SCREENS, name)) return;
  openScreen(async (screen) => (await import(`./${name}.js`)).open(screen), { yields: SCREENS[name].yields });
}

export function open(screen) {
  const listed = Object.entries(SCREENS).filter(([, { label }]) => label);
  screen.title("Menu");
  screen.show(
    h(
      "div",
      { class: "tiles menu" },
      listed.map(([name, { label }]) => button(label, () => openNamed(name))),
    ),
  );
}
