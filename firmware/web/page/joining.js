// Adding a player to a game that has begun, and the pickers for a name and a place.
import { askText, button, h, openScreen, setting } from "./kit.js";
import { knownAs, knownNames } from "./line-up.js";
import { now, sendAndShow } from "./link.js";
import { familiar } from "./words.js";

const NUMBERS = "no one two three four five six seven eight nine ten eleven twelve".split(" ");

export const present = ({ seats }) => seats.filter(({ left }) => !left);
const explained = (label, note, onTap, attributes) =>
  button([label, h("small", null, note)], onTap, { "aria-label": label, ...attributes });

export const joinButton = ({ can_join }) =>
  explained(
    "Join the game",
    can_join ? "somebody new" : "not now: wait for the next one",
    () => openJoin("Who is joining?", false),
    { kind: can_join ? "primary" : null, disabled: !can_join },
  );

export function forgottenButton(state) {
  const label = `We were ${NUMBERS[present(state).length + 1]}`;
  return explained(label, "somebody was not counted", () => openJoin("Who was not counted?", true));
}

function openJoin(title, forgotten) {
  openScreen(async (screen) => {
    const free = await freeNames();
    function draw(name) {
      screen.show(
        setting(
          "1. Their name, if they like",
          nameButtons(name && !free.includes(name) ? [name, ...free] : free, name, (picked) =>
            draw(picked === name ? "" : picked),
          ),
        ),
        setting(
          "2. Tap their place in the order",
          placeButtons(present(now.state), (after) => sendAndShow({ type: "join", name, after, forgotten })),
        ),
      );
    }
    screen.title(title);
    draw("");
  });
}

export async function freeNames() {
  return (await knownNames()).filter((name) => !present(now.state).some((seat) => seat.name === name));
}

export function nameButtons(names, current, onPick) {
  async function type() {
    const name = await askText("Type the name", current);
    if (name !== null) await onPick(name);
  }
  const known = (name) => button(knownAs(name), () => onPick(name), { pressed: name === current });
  return h("div", { class: "names" }, button("Type a name…", type), names.map(known));
}

export const placeButtons = (seats, onPick) =>
  seats.map(({ seat, name }, index) =>
    explained(`After ${familiar(name)}`, `before ${familiar(seats[(index + 1) % seats.length].name)}`, () =>
      onPick(seat),
    ),
  );
