// Past games, throw by throw, and taking them away.
import { diceRow } from "./dice.js";
import { api, button, h, openScreen, toast, unlock } from "./kit.js";
import { now } from "./link.js";
import { barTime, listed, purchases } from "./words.js";

export async function open(screen) {
  const list = h("div", { class: "list" });
  async function showMore(before) {
    const page = await api(before ? `/api/games?before=${before}` : "/api/games");
    list.append(...page.games.map(summary));
    screen.show(
      list.children.length ? list : h("p", { class: "card large" }, "No game has been finished yet."),
      page.before && button("Older games", () => showMore(page.before)),
    );
  }
  screen.title("Past games");
  await showMore();
  if (list.children.length)
    screen.actions(exporter("All games as CSV", "/api/games.csv", "dicecup-games.csv", {}));
}

function summary({ game, ended, players, loser }) {
  const words = [`${loser} bought`, h("small", null, `${barTime(ended)} · ${listed(players)}`)];
  return button(words, () => openScreen((screen) => oneGame(screen, game), { yields: true }), {
    kind: "quiet entry",
  });
}

async function oneGame(screen, game) {
  const { summary, steps } = await api(`/api/games/${game}`);
  screen.title(barTime(summary.ended));
  screen.show(
    h("p", { class: "large" }, purchases(summary.buys)),
    h("ol", { class: "list" }, steps.map(step)),
  );
  screen.actions(
    exporter("Transcript", `/api/games/${game}/transcript.txt`, `dicecup-game-${game}.txt`, { game }),
  );
}

function step({ player, kind, kept, thrown, text, calls, picture }) {
  return h(
    "li",
    { class: "card row" },
    h(
      "span",
      { class: "grow" },
      player && h("b", null, `${player}: `),
      kind === "throw" && !calls ? "tossed" : calls || text,
    ),
    thrown.length > 0 && diceRow(thrown, kept),
    picture && button("Photo", () => showPhoto(picture), { kind: "quiet" }),
  );
}

async function showPhoto(picture) {
  if (!(await api(`/api/pictures/${picture}`))) return toast("That photo is no longer kept.");
  openScreen((screen) => {
    screen.title("The throw");
    screen.show(
      h("img", { class: "whole", src: `/api/pictures/${picture}/photo.jpg`, alt: "The dice as they lay" }),
    );
  });
}

/** A download would lead out of the kiosk, so only the demo offers one. */
function exporter(label, url, name, what) {
  async function save() {
    await unlock();
    if (now.options.demo) return h("a", { href: url, download: name }).click();
    toast(`Saved ${(await api("/api/export", what)).file}. The stick can be pulled out.`);
  }
  return button(`${label} ${now.options.demo ? "(download)" : "to a USB stick"}`, save);
}
