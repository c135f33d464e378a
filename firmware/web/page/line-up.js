// Who is playing. Nobody needs a name: Go is the only tap that this screen asks for.
import { api, askText, button, fit, h, openScreen } from "./kit.js";
import { sendAndShow } from "./link.js";

export const MOST_PLAYERS = 12;
const FEWEST_PLAYERS = 2;
const HOUSE = "House";

/** The House and the regulars. A game can start without them if the history cannot be read. */
export async function knownNames() {
  const regulars = await api("/api/regulars").catch(() => []);
  return [...new Set([HOUSE, ...regulars.map(({ name }) => name)])];
}

export const knownAs = (name) => (name === HOUSE ? "The House (bartender)" : name);

/** `names` has one for each seat, blank for "Player N". `countFrom` is a held throw to begin with. */
export function openLineUp(names, countFrom = null) {
  names = names.map((name) => (/^Player \d+$/.test(name) ? "" : name));
  openScreen(async (screen) => {
    let known = [HOUSE];

    const change = (edit) => async () => {
      await edit();
      draw();
    };

    async function rename(index) {
      names[index] = (await askText(`Who is in seat ${index + 1}?`, names[index])) ?? names[index];
    }

    /** A regular takes the first seat that has no name, or gives theirs up. */
    function sit(name) {
      if (names.includes(name)) names[names.indexOf(name)] = "";
      else if (names.includes("")) names[names.indexOf("")] = name;
      else if (names.length < MOST_PLAYERS) names.push(name);
    }

    const go = () => sendAndShow({ type: "start", players: names, count_from: countFrom });

    function draw() {
      const seat = (name, index) =>
        button(
          fit("", name || `Player ${index + 1}`),
          change(() => rename(index)),
          { kind: name ? null : "quiet" },
        );
      const regular = (name) =>
        button(
          knownAs(name),
          change(() => sit(name)),
          { pressed: names.includes(name) },
        );
      screen.title(`${names.length} players`);
      screen.show(
        h("h2", null, "Seats, clockwise. Tap one to name it, or just go."),
        h("div", { class: "tiles seats" }, names.map(seat)),
        h("h2", null, "Regulars"),
        h("div", { class: "row" }, known.map(regular)),
      );
      screen.actions(
        button(
          "One fewer",
          change(() => names.pop()),
          { repeats: true, disabled: names.length <= FEWEST_PLAYERS },
        ),
        button(
          "One more",
          change(() => names.push("")),
          { repeats: true, disabled: names.length >= MOST_PLAYERS },
        ),
        button("Go", go, { kind: "primary" }),
      );
    }

    draw();
    known = await knownNames();
    draw();
  });
}
