// Who buys least: tonight, and among the regulars.
import { api, button, h } from "./kit.js";
import { notices, pager, table } from "./record-parts.js";
import { counted } from "./words.js";

const TABLES = { night: "Tonight", regulars: "Regulars" };
const PAGE = 50;

export async function open(screen) {
  const pages = pager(PAGE, draw);
  let which = "night";
  async function draw() {
    const { games, rows, players, next, notices: problems } = (await api(`/api/standings?${pages.query()}`))[which];
    const paged = which === "regulars";
    const place = paged && pages.place(players);
    const row = ({ name, games, lost, five_aces }) => [name, games, games - lost, lost, five_aces];
    const nobody = "Nobody is on the board yet.";
    screen.title(`${TABLES[which]}: ${counted(games, "game")}`);
    screen.show(
      notices(problems),
      place && h("p", null, `Regulars ${place}, by how often they have played.`),
      rows.length > 0 && table(["Player", "Games", "Safe", "Bought", "Five aces"], rows.map(row)),
      !rows.length && (paged ? pages.nobody(nobody) : h("p", { class: "card large" }, nobody)),
    );
    screen.body.scrollTo(0, 0);
    screen.actions(
      paged && pages.buttons(next),
      Object.entries(TABLES).map(([key, label]) => button(label, () => show(key), { pressed: key === which })),
    );
  }
  function show(key) {
    which = key;
    return draw();
  }
  await draw();
}
