// Everyone who has played under a name, with their drink chips if the owner keeps those.
import { api, askText, button, complain, confirm, h, unlock } from "./kit.js";
import { follow, now } from "./link.js";
import { counted } from "./words.js";

export async function open(screen) {
  async function draw() {
    const regulars = await api("/api/regulars");
    screen.show(
      now.options.drink_chips && h("p", null, "A drink chip is a round won but not yet drunk."),
      h("ul", { class: "list" }, regulars.map(row)),
      !regulars.length && h("p", { class: "card large" }, "Whoever plays under a name becomes a regular."),
    );
  }

  function row({ player, name, games, chips }) {
    async function change(what, body) {
      await api(`/api/regulars/${player}/${what}`, body);
      await draw();
    }
    async function rename() {
      await unlock();
      const given = await askText(`A new name for ${name}`, name);
      if (given) await change("rename", { name: given });
    }
    async function forget() {
      await unlock();
      if (await confirm(`The name ${name} is wiped from every past game, for good.`, "Forget"))
        await change("forget", {});
    }
    const tally = h(
      "div",
      { class: "stepper" },
      button("−", () => change("chips", { chips: chips - 1 }), {
        "aria-label": "Drink a chip",
        disabled: !chips,
      }),
      h("output", null, counted(chips, "chip")),
      button("+", () => change("chips", { chips: chips + 1 }), { "aria-label": "Add a chip" }),
    );
    return h(
      "li",
      { class: "card row" },
      h("div", { class: "grow" }, h("b", null, name), h("p", { class: "note" }, counted(games, "game"))),
      now.options.drink_chips && tally,
      button("Rename", rename, { kind: "quiet" }),
      button("Forget", forget, { kind: "quiet" }),
    );
  }

  screen.title("Regulars");
  screen.onClose(follow(() => draw().catch(complain)));
  await draw();
}
