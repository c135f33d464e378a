// Comings and goings in the middle of a game.
import { askText, button, choose, confirm, fit, h } from "./kit.js";
import { MOST_PLAYERS, knownAs, knownNames } from "./line-up.js";
import { keepDrawn, now, send, sendAndShow } from "./link.js";

const TYPE = Symbol("type a name");
const present = ({ seats }) => seats.filter(({ left }) => !left);

export function open(screen) {
  screen.title("Players, clockwise");
  keepDrawn(screen, (state) => {
    if (!state.turn) return screen.close();
    const tile = (seat) => {
      const note = seat.out ? "out" : seat.seat === state.turn.seat ? "is up" : "in";
      return button([fit("", seat.name), h("small", null, note)], () => manage(seat));
    };
    screen.show(
      h("p", null, "Tap a player to name them, move them, or have them leave or concede."),
      h("div", { class: "tiles" }, present(state).map(tile)),
    );
    screen.actions(
      button("Abandon", abandon, { kind: "danger" }),
      button(state.hold ? "Resume" : "Pause", () => sendAndShow({ type: state.hold ? "resume" : "pause" })),
      button("Skip this turn", () => sendAndShow({ type: "skip" })),
      button("Join", join, { disabled: !state.can_join || present(state).length >= MOST_PLAYERS }),
    );
  });
}

async function manage({ seat, name, out }) {
  const ways = [
    ["Change the name", () => rename(seat, name)],
    ["Change seats", () => move(seat, name)],
    ["Leave the game", () => leave(seat, name, out)],
    !out && ["Concede", () => giveUp("concede", seat, `${name} loses the game and buys.`)],
  ];
  await (
    await choose(name, ways.filter(Boolean))
  )?.();
}

async function pickName(title, current = "") {
  const free = (await knownNames()).filter((name) => !present(now.state).some((seat) => seat.name === name));
  const name = await choose(title, [
    ["Type a name…", TYPE],
    ["No name", ""],
    ...free.map((one) => [knownAs(one), one]),
  ]);
  return name === TYPE ? askText(title, current) : name;
}

const pickNeighbour = (title, seats) =>
  choose(
    title,
    seats.map(({ seat, name }) => [`After ${name}`, seat]),
  );

async function rename(seat, current) {
  const name = await pickName("Who is it?", current);
  if (name !== null) await send({ type: "rename", seat, name });
}

async function join() {
  const name = await pickName("Who is joining?");
  const after = name === null ? null : await pickNeighbour("Sitting where, clockwise?", present(now.state));
  if (after !== null) await sendAndShow({ type: "join", name, after });
}

async function move(mover, name) {
  const others = present(now.state).filter(({ seat }) => seat !== mover);
  const after = await pickNeighbour(`Where does ${name} sit, clockwise?`, others);
  if (after !== null)
    await send({
      type: "seats",
      seats: others.flatMap(({ seat }) => (seat === after ? [seat, mover] : seat)),
    });
}

function leave(seat, name, out) {
  if (out || present(now.state).filter((one) => !one.out).length > 2)
    return sendAndShow({ type: "leave", seat });
  return giveUp("leave", seat, `With two left, leaving is conceding: ${name} buys.`);
}

async function giveUp(type, seat, warning) {
  if (await confirm(warning, "Concede")) await sendAndShow({ type, seat });
}

async function abandon() {
  if (await confirm("The game ends with no loser. Undo brings it back.", "Abandon"))
    await sendAndShow({ type: "abandon" });
}
