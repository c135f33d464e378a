// Who buys least: tonight, and among the regulars.
import { api, button, h } from "./kit.js";
import { counted } from "./words.js";

const TABLES = { night: "Tonight", regulars: "Regulars" };

export async function open(screen) {
  const standings = await api("/api/standings");
  function draw(which) {
    const { games, rows } = standings[which];
    const cells = (tag, ...texts) =>
      h(
        "tr",
        null,
        texts.map((text) => h(tag, null, text)),
      );
    const row = ({ name, games, lost, five_aces }) => cells("td", name, games, games - lost, lost, five_aces);
    screen.title(`${TABLES[which]}: ${counted(games, "game")}`);
    screen.show(
      rows.length
        ? h(
            "table",
            { class: "standings" },
            cells("th", "Player", "Games", "Safe", "Bought", "Five aces"),
            rows.map(row),
          )
        : h("p", { class: "card large" }, "Nobody is on the board yet."),
    );
    screen.actions(
      Object.entries(TABLES).map(([key, label]) =>
        button(label, () => draw(key), { pressed: key === which }),
      ),
    );
  }
  draw("night");
}
