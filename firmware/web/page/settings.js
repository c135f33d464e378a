// The owner's settings. The daemon checks the PIN and every value; a change is saved as it is made.
import {
  api,
  askNewPin,
  askText,
  button,
  choose,
  h,
  lockOnLeaving,
  openScreen,
  setting,
  stepper,
  toast,
  unlock,
} from "./kit.js";
import { openNamed } from "./menu.js";
import { time } from "./time.js";
import { capital } from "./words.js";

const VOLUME_STEP = 10;
const YES_NO = [
  ["Off", false],
  ["On", true],
];

export async function open(screen) {
  await unlock();
  screen.title("Owner's settings");
  const pages = [
    ["House rules", houseRules],
    ["The bar", theBar],
    ["Display", display],
    ["Sound", sound],
    ["Time and zone", time],
  ];
  const { has_pin } = await api("/api/lock");
  screen.show(
    h(
      "div",
      { class: "tiles menu" },
      pages.map(([title, draw]) => button(title, () => openPage(title, draw))),
      button("Set up the camera", () => openNamed("setup")),
      button(has_pin ? "Change the PIN" : "Set a PIN", () => setPin(screen)),
    ),
  );
}

/** `draw` gets the daemon's answer, with `get` and `set` by dotted key, and is called again after each change. */
function openPage(title, draw) {
  openScreen(async (screen) => {
    async function refresh(path, body) {
      const owner = await api(path, body);
      const get = (key) => key.split(".").reduce((table, name) => table[name], owner.settings);
      screen.show(draw({ ...owner, get, refresh, set: (changes) => refresh("/api/settings", changes) }));
    }
    screen.title(title);
    await refresh("/api/settings");
  });
}

function oneOf(owner, title, key, choices) {
  const pick = ([label, value]) =>
    button(label, () => owner.set({ [key]: value }), { pressed: owner.get(key) === value });
  return setting(title, choices.map(pick));
}

function houseRules(owner) {
  const preset = ([name, house]) => {
    const changes = Object.entries(house).map(([key, value]) => [`house.${key}`, value]);
    const pressed = changes.every(([key, value]) => owner.get(key) === value);
    return button(capital(name), () => owner.set(Object.fromEntries(changes)), { pressed });
  };
  const rule = ([key, { title, choices }]) =>
    oneOf(
      owner,
      title,
      `house.${key}`,
      Object.entries(choices).map(([value, words]) => [words, value]),
    );
  return [
    h("p", null, "A change applies from the next game."),
    setting("Presets", Object.entries(owner.presets).map(preset)),
    Object.entries(owner.house_rules).map(rule),
  ];
}

function theBar(owner) {
  async function rename() {
    const name = await askText("The bar's name", owner.get("bar.name"), { maxLength: 60 });
    if (name !== null) await owner.set({ "bar.name": name });
  }
  return [
    setting("The bar's name", button(owner.get("bar.name") || "Name the bar", rename)),
    oneOf(owner, "Drink chips: tally rounds won but not yet drunk", "bar.drink_chips", YES_NO),
  ];
}

function display(owner) {
  return [
    oneOf(owner, "Text size", "display.text_size", [
      ["Small", "small"],
      ["Medium", "medium"],
      ["Large", "large"],
    ]),
    oneOf(owner, "Call hands", "display.bar_code", [
      ["“Three sixes”", false],
      ["“36 in two”", true],
    ]),
    oneOf(owner, "Odds and the best farm, in horses", "display.odds", YES_NO),
  ];
}

function sound(owner) {
  const volume = owner.get("sound.volume");
  const turn = (way) => owner.set({ "sound.volume": Math.max(0, Math.min(100, volume + way * VOLUME_STEP)) });
  async function pickDevice() {
    const devices = await api("/api/sound-devices");
    const device = await choose(
      "Sound device",
      devices.map(([name, words]) => [[words, h("small", null, name)], name]),
    );
    if (device !== null) await owner.set({ "sound.device": device });
  }
  return [
    oneOf(owner, "The voice", "sound.mute", [
      ["Muted", true],
      ["On", false],
    ]),
    setting("Volume", stepper("Volume", `${volume}%`, turn)),
    setting("Sound device", button(owner.get("sound.device"), pickDevice)),
  ];
}

async function setPin(screen) {
  const pin = await askNewPin();
  if (!pin) return;
  await api("/api/pin", { pin });
  lockOnLeaving(screen);
  toast("The PIN is set.");
}
