// The bar's sign, and the chalkboard under it: who is in, who is out, hands and horses.
import { die } from "./dice.js";
import { fit, h, prose, script } from "./kit.js";
import { now } from "./link.js";
import { counted, familiar, handName } from "./words.js";

const ROOMY_SEATS = 5;
const HORSES_TO_LOSE = 2;

export const sign = () => script("", now.options.bar_name || "Bar Dice");

export function board(state) {
  if (state.phase === "idle") return houseNotice(state.house);
  const seats = state.seats.filter(({ left }) => !left);
  const horses = state.phase === "horses" || seats.some((seat) => seat.horses);
  // In horses the two who are left get the board, and the rest a line.
  const rows = horses ? seats.filter(({ out }) => !out) : seats;
  const out = seats.filter((seat) => !rows.includes(seat)).sort((a, b) => a.out - b.out);
  return [
    h("h2", null, fit("", stage(state))),
    h(
      "ol",
      null,
      rows.map((seat) => row(state, seat, rows.length <= ROOMY_SEATS, horses)),
    ),
    out.length > 0 && prose("already-out", familiar(`Out: ${out.map(({ name }) => name).join(", ")}`), 50),
  ];
}

function stage({ phase, seats, tie_break }) {
  if (phase === "over") return "Game over";
  if (phase === "toss") return "High die starts";
  if (tie_break) return "Tie: one flop each";
  if (phase === "go_round") return "Best hand gets out";
  return `${["First", "Second", "Last"][seats.reduce((sum, { horses }) => sum + horses, 0)]} horse`;
}

function row(state, seat, roomy, horses) {
  const up = seat.seat === state.turn?.seat;
  const buys = seat.name === state.loser;
  const kinds = Object.entries({ up, buys, roomy, out: seat.out }).filter(([, is]) => is);
  const tag = (text) => h("b", { class: "tag" }, text);
  let status = seat.toss ? die(seat.toss) : seat.hand && chalked(seat.hand, roomy && !horses);
  if (seat.out || buys) status = tag(buys ? "Buys" : "Out");
  return h(
    "li",
    { class: ["seat", ...kinds.map(([kind]) => kind)].join(" "), "aria-current": up && "true" },
    fit("name", familiar(seat.name)),
    h("span", { class: "status" }, horses && horseshoes(seat.horses), status),
  );
}

/** In a narrow row three sixes are written as a 3 and a drawn six. */
function chalked(hand, inWords) {
  const [count, face] = [...hand.code].map(Number);
  if (inWords || now.options.bar_code || !face) return h("span", null, handName(hand, false));
  return h("span", { class: "times" }, `${count}×`, die(face));
}

function horseshoes(horses) {
  const shoes = Array.from({ length: HORSES_TO_LOSE }, (_, index) =>
    h("i", { class: index < horses ? "on" : null }),
  );
  return h("span", { class: "horses", role: "img", "aria-label": counted(horses, "horse") }, shoes);
}

function houseNotice(house) {
  const lines = [
    "Aces are wild",
    house.ace_needed === "yes" && "No ace is nuts",
    "Best hand gets out",
    "Last two play horses",
    "Loser buys",
  ];
  return [
    h("h2", null, fit("", "The game")),
    h(
      "ul",
      { class: "notice" },
      lines.map((line) => line && h("li", null, fit("", line))),
    ),
  ];
}
