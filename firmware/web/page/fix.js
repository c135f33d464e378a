// Putting a throw right. Every change is one command, and goes back to the table to show what came of it.
import { die, diceRow, facePad, facesOf } from "./dice.js";
import { button, choose, closeScreens, h, openScreen } from "./kit.js";
import { keepDrawn, now, send } from "./link.js";
import { photo } from "./photo.js";
import { whoAndWhat } from "./words.js";

async function amend(command) {
  await send(command);
  closeScreens();
}

/** Opens on the newest throw unless given one. `picked` counts the kept dice and then the thrown ones. */
export function openFix(id = (now.state.showing ?? now.state.throws.at(-1)).id, picked = undefined) {
  if (!now.state.throws.some((shown) => shown.id === id)) id = now.state.throws.at(-1).id;
  openScreen(
    (screen) => {
      function draw(state) {
        const shown = state.throws.find((one) => one.id === id);
        if (!shown) return screen.close();
        const pick = (index) => {
          picked = index;
          draw(now.state);
        };
        screen.title(whoAndWhat(shown));
        screen.show(shown.picture && photo(shown, pick, "fix", picked), corrector(shown, picked, pick));
        screen.actions(button("All throws", openThrows, { kind: "quiet" }), rulings(state, shown));
      }
      const shown = now.state.throws.find((one) => one.id === id);
      if (picked !== undefined && !shown.thrown.length) retype(screen, shown);
      else keepDrawn(screen, draw);
    },
    { kind: "fix" },
  );
}

function corrector(shown, picked, pick) {
  const all = facesOf([...shown.kept, ...shown.thrown]);
  const farm = shown.kept.length;
  function correct(face) {
    const faces = all.with(picked, face);
    return amend({ type: "correct", throw: shown.id, kept: faces.slice(0, farm), thrown: faces.slice(farm) });
  }
  const key = (face, index) => button(die(face, index < farm ? "farmed" : ""), () => pick(index), { pressed: index === picked });
  const again = button("Tap them all in again", () => openScreen((screen) => retype(screen, shown), { kind: "fix" }));
  return h(
    "div",
    { class: "stack corrector" },
    all.length > 0 && [h("h2", null, "Tap the die that is wrong"), h("div", { class: "face-pad read" }, all.map(key))],
    picked in all
      ? [h("h2", null, "It really shows"), facePad(correct)]
      : [h("p", { class: "note" }, shown.reason), again],
  );
}

/** For a throw that was not read, or in which dice were missed: all of it, and which dice were farmed. */
function retype(screen, shown) {
  const total = shown.tossed ? 1 : 5;
  const dice = [];
  const faces = (kept) => facesOf(dice.filter((one) => one.kept === kept));
  const change = (edit) => (face) => {
    edit(face);
    draw();
  };
  const save = () => amend({ type: "correct", throw: shown.id, kept: faces(true), thrown: faces(false) });
  function key(_, index) {
    const one = dice[index];
    const flip = change(() => (one.kept = !one.kept));
    return button(die(one?.face ?? 0, one?.kept ? "farmed" : ""), flip, { disabled: !one || shown.tossed, pressed: one?.kept });
  }
  function draw() {
    screen.show(
      shown.picture && photo(shown, () => {}, "retype"),
      h(
        "div",
        { class: "stack corrector" },
        h("h2", null, "The dice; tap any that were farmed"),
        h("div", { class: "face-pad read" }, Array.from({ length: total }, key)),
        h("h2", null, "Add a die"),
        facePad(change((face) => dice.push({ face, kept: false })), { repeats: true, disabled: dice.length === total }),
      ),
    );
    screen.actions(
      button("Delete", change(() => dice.pop()), { kind: "quiet", repeats: true, disabled: !dice.length }),
      button("That's the throw", save, { kind: "primary", disabled: dice.length < total }),
    );
  }
  if (shown.kept.length < total) dice.push(...facesOf(shown.kept).map((face) => ({ face, kept: true })));
  screen.title("Tap in the dice");
  draw();
}

function rulings({ seats }, shown) {
  const ruling = (label, type, more) => button(label, () => amend({ type, throw: shown.id, ...more }));
  async function credit() {
    const others = seats.filter(({ seat, left }) => seat !== shown.seat && !left);
    const seat = await choose("Whose throw was it?", others.map((one) => [`That was ${one.name}'s`, one.seat]));
    if (seat !== null) await amend({ type: "credit", throw: shown.id, seat });
  }
  const count = { foul: "No foul: count it", void: "It counts", asked: "It counts" }[shown.status];
  return [
    shown.stood !== null && ruling(shown.stood ? "Nobody had stood" : "They had stood", "stood", { stood: !shown.stood }),
    button("Whose throw?", credit),
    shown.status !== "void" && ruling("Didn't count", "void"),
    count && shown.thrown.length > 0 && ruling(count, "count"),
  ];
}

function openThrows() {
  closeScreens();
  openScreen((screen) => {
    const row = (shown) =>
      button(
        [h("span", { class: "grow" }, whoAndWhat(shown), shown.corrected && " (corrected)"), diceRow(facesOf(shown.thrown), facesOf(shown.kept))],
        () => openFix(shown.id),
        { kind: "row quiet" },
      );
    screen.title("This game's throws, newest first");
    keepDrawn(screen, ({ throws }) => screen.show(h("div", { class: "list" }, throws.toReversed().map(row))));
  });
}
