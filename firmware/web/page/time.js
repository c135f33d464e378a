// The owner's page for the time zone and the clock.
import { api, button, choose, h, openScreen, setting, stepper } from "./kit.js";
import { barTime, onTheWall } from "./words.js";

const NEARBY_ZONES = ["Chicago", "New_York", "Denver", "Los_Angeles"].map((city) => `America/${city}`);

export function time(owner) {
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
