// The owner's settings. The daemon checks the PIN and every value; a change is saved as it is made.
import { api, askPin, askText, button, choose, h, lockOnLeaving, openScreen, toast, unlock } from "./kit.js";
import { openNamed } from "./menu.js";
import { barTime, capital, onTheWall } from "./words.js";

const VOLUME_STEP = 10;
const NEARBY_ZONES = ["Chicago", "New_York", "Denver", "Los_Angeles"].map((city) => `America/${city}`);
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

const setting = (title, ...controls) =>
  h(
    "div",
    { class: "card setting", role: "group", "aria-label": title },
    h("h2", null, title),
    h("div", { class: "row" }, controls),
  );

function oneOf(owner, title, key, choices) {
  const pick = ([label, value]) =>
    button(label, () => owner.set({ [key]: value }), { pressed: owner.get(key) === value });
  return setting(title, choices.map(pick));
}

function stepper(what, shown, step) {
  return h(
    "div",
    { class: "stepper" },
    button("−", () => step(-1), { repeats: true, "aria-label": `${what} down` }),
    h("output", null, shown),
    button("+", () => step(1), { repeats: true, "aria-label": `${what} up` }),
  );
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

function time(owner) {
  const spaced = (zone) => zone.replaceAll("_", " ");
  async function pickZone() {
    const zones = await api("/api/time-zones");
    const regions = [...new Set(zones.map((zone) => zone.split("/")[0]))];
    const first = [
      ["The system's own", ""],
      ...[...NEARBY_ZONES, ...regions].map((name) => [spaced(name), name]),
    ];
    let zone = await choose("Time zone", first);
    const cities = zones.filter((name) => name.startsWith(`${zone}/`));
    if (cities.length)
      zone = await choose(
        zone,
        cities.map((name) => [spaced(name.slice(zone.length + 1)), name]),
      );
    if (zone !== null) await owner.set({ "bar.time_zone": zone });
  }
  const setClock = () => openScreen((screen) => clock(screen, owner));
  return [
    h("p", null, "The clock dates the history, and the night's standings start afresh at 6 a.m."),
    setting("Time zone", button(spaced(owner.get("bar.time_zone")) || "The system's own", pickZone)),
    setting("Date and time", button(barTime(owner.now), setClock)),
  ];
}

const CLOCK_PARTS = [
  ["Year", "FullYear", { year: "numeric" }],
  ["Month", "Month", { month: "short" }],
  ["Day", "Date", { day: "numeric" }],
  ["Hour", "Hours", { hour: "numeric" }],
  ["Minute", "Minutes", { minute: "numeric" }],
];

function clock(screen, owner) {
  const when = onTheWall(owner.now);
  function part([title, unit, format]) {
    function step(way) {
      when[`setUTC${unit}`](when[`getUTC${unit}`]() + way);
      draw();
    }
    return setting(title, stepper(title, when.toLocaleString("en-US", { timeZone: "UTC", ...format }), step));
  }
  async function save() {
    await owner.refresh("/api/clock", { local: when.toISOString().slice(0, 19) });
    screen.close();
  }
  const draw = () => screen.show(h("div", { class: "tiles clock" }, CLOCK_PARTS.map(part)));
  screen.title("Date and time");
  screen.actions(button("Set the clock", save, { kind: "primary" }));
  draw();
}

async function setPin(screen) {
  const pin = await askPin("New PIN");
  const again = pin && (await askPin("The same again"));
  if (!again) return;
  if (again !== pin) return toast("Those two differ, so the PIN is unchanged.");
  await api("/api/pin", { pin });
  lockOnLeaving(screen);
  toast("The PIN is set.");
}
