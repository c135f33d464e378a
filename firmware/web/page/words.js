// How the page says things.
import { now } from "./link.js";

const LONG_NAME = 16;
const TOSSES = ["", "an ace", "a two", "a three", "a four", "a five", "a six"];
const NUMBERS = ["no", "one", "two", "three"];

export const FOULS = {
  off_mat: "Off the mat",
  on_object: "On something",
  stacked: "Stacked",
  cocked: "Cocked",
  late: "Late die",
  missing: "Too few dice",
  extra: "Too many dice",
};

export const foulName = (code) => FOULS[code] ?? { bad_farm: "Not a farm", unsure: "Not sure" }[code];
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const counted = (count, thing) => `${count} ${thing}${count === 1 ? "" : "s"}`;
export const listed = (names) => new Intl.ListFormat("en").format(names);

// The daemon gives the bar's own time. Holding it as if it were UTC keeps the browser's zone out of it.
export const onTheWall = (local) => new Date(`${local.slice(0, 19)}Z`);
export const barTime = (local) =>
  onTheWall(local).toLocaleString("en-US", { timeZone: "UTC", dateStyle: "medium", timeStyle: "short" });

/** Across the bar a long name reads better as its first word, where that says who is meant. */
export function familiar(text) {
  const names = now.state.seats.map(({ name }) => name);
  const first = (name) => name.split(" ")[0];
  const plain = (name) =>
    first(name).length > 3 && names.filter((other) => first(other) === first(name)).length === 1;
  const long = names.filter((name) => name.length > LONG_NAME && plain(name));
  return long.reduce((said, name) => said.replaceAll(name, () => first(name)), text);
}

/** In words or in bar code, as the owner likes. `paced` adds the shakes that it took. */
export function handName(hand, paced = hand.shakes > 1) {
  const name = now.options.bar_code ? hand.code : hand.words;
  return paced ? `${name} in ${NUMBERS[hand.shakes]}` : name;
}

/** What came of a throw, in a few words. */
export function outcome(shown) {
  const waiting = {
    void: "didn't count",
    asked: "in question",
    queued: "waiting",
    early: "out of turn",
    held: "dice not counted",
  };
  if (shown.status === "foul") return `foul: ${foulName(shown.foul).toLowerCase()}`;
  return waiting[shown.status] ?? (shown.hand ? handName(shown.hand) : TOSSES[shown.thrown[0].face]);
}

export const whoAndWhat = (shown) =>
  shown.player ? `${shown.player}: ${outcome(shown)}` : capital(outcome(shown));

/** Who buys what. A player who threw five aces twice gets one sentence, not two. */
export function purchases(buys) {
  const sentences = buys.map(purchase);
  const times = (sentence) => sentences.filter((other) => other === sentence).length;
  const often = (count) => ["", "", ", twice"][count] ?? `, ${count} times`;
  return [...new Set(sentences)].map((sentence) => `${sentence}${often(times(sentence))}.`).join(" ");
}

function purchase({ buyer, for_whom, why }) {
  if (why === "lost") return `${buyer} buys the round`;
  return `${buyer} buys ${for_whom === "bar" ? "the whole bar a round" : "the others a drink"} for five aces`;
}
