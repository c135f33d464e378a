// Putting a throw right. Every change is one command, and goes back to the table to show what came of it.
import { allFaces, die, facePad, facesOf, throwRow } from "./dice.js";
import { button, choose, closeScreens, h, openScreen } from "./kit.js";
import { keepDrawn, now, sendAndShow } from "./link.js";
import { photo } from "./photo.js";
import { whoAndWhat } from "./words.js";

/** Opens on the newest throw unless given one. `picked` is the place of a die in it. */
export function openFix(id, picked) {
  id ??= (now.state.throws.findLast(({ status }) => status !== "void") ?? now.state.throws.at(-1)).id;
  const build = (screen) =>
    keepDrawn(screen, function draw(state) {
      const shown = state.throws.find((one) => one.id === id);
      if (!shown) return screen.close();
      function pick(place) {
        picked = place;
        draw(now.state);
      }
      screen.title(whoAndWhat(shown));
      screen.show(shown.picture && photo(shown, pick, "fix", picked), corrector(shown, picked, pick));
      screen.actions(button("All throws", openThrows, { kind: "quiet" }), rulings(state, shown));
    });
  openScreen(build, { kind: "fix" });
}

export const openRetype = (shown) => openScreen((screen) => retype(screen, shown), { kind: "fix" });

function corrector(shown, picked, pick) {
  const all = allFaces(shown);
  const farm = shown.kept.length;
  function correct(face) {
    const faces = all.with(picked, face);
    return sendAndShow({
      type: "correct",
      throw: shown.id,
      kept: faces.slice(0, farm),
      thrown: faces.slice(farm),
    });
  }
  const key = (face, index) =>
    button(die(face, index < farm ? "farmed" : ""), () => pick(index), { pressed: index === picked });
  const again = button("Tap them all in again", () => openRetype(shown));
  return h(
    "div",
    { class: "stack corrector" },
    all.length > 0 && [
      h("h2", null, "Tap the die that is wrong"),
      h("div", { class: "face-pad read" }, all.map(key)),
    ],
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
  const save = () =>
    sendAndShow({ type: "correct", throw: shown.id, kept: faces(true), thrown: faces(false) });
  function key(_, index) {
    const one = dice[index];
    const flip = change(() => (one.kept = !one.kept));
    return button(die(one?.face ?? 0, one?.kept ? "farmed" : ""), flip, {
      disabled: !one || shown.tossed,
      pressed: one?.kept,
    });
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
        facePad(
          change((face) => dice.push({ face, kept: false })),
          { repeats: true, disabled: dice.length === total },
        ),
      ),
    );
    screen.actions(
      button(
        "Delete",
        change(() => dice.pop()),
        { kind: "quiet", repeats: true, disabled: !dice.length },
      ),
      button("That's the throw", save, { kind: "primary", disabled: dice.length < total }),
    );
  }
  if (shown.kept.length < total) dice.push(...facesOf(shown.kept).map((face) => ({ face, kept: true })));
  screen.title("Tap in the dice");
  draw();
}

function rulings({ seats }, shown) {
  const ruling = (label, type, more) => button(label, () => sendAndShow({ type, throw: shown.id, ...more }));
  async function credit() {
    const others = seats.filter(({ seat, left }) => seat !== shown.seat && !left);
    const seat = await choose(
      "Whose throw was it?",
      others.map((one) => [`That was ${one.name}'s`, one.seat]),
    );
    if (seat !== null) await sendAndShow({ type: "credit", throw: shown.id, seat });
  }
  const count = { foul: "No foul: count it", void: "It counts", asked: "It counts" }[shown.status];
  return [
    shown.stood !== null &&
      ruling(shown.stood ? "Nobody had stood" : "They had stood", "stood", { stood: !shown.stood }),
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
        [h("span", { class: "grow" }, whoAndWhat(shown), shown.corrected && " (corrected)"), throwRow(shown)],
        () => openFix(shown.id),
        { kind: "row quiet" },
      );
    screen.title("This game's throws, newest first");
    keepDrawn(screen, ({ throws }) => screen.show(h("div", { class: "list" }, throws.toReversed().map(row))));
  });
}

export function openChanges() {
  const { changes } = now.state;
  const build = (screen) => {
    screen.title("What the correction changed");
    screen.show(
      h(
        "ol",
        { class: "list" },
        changes.map((change) => h("li", { class: "card" }, change)),
      ),
    );
  };
  openScreen(build, { yields: true });
}
