// The bar's sign, and the chalkboard under it: the players and how they stand, or the rules in brief.
import { choiceButton } from "./choices.js";
import { die } from "./dice.js";
import { fit, h, prose, script } from "./kit.js";
import { now } from "./link.js";
import { counted, familiar } from "./words.js";

const ROOMY_SEATS = 5;
// In letters.
const ROOM_FOR_NAMES = 40;

export const sign = ({ title }) => script("", now.options.bar_name || title);

export function board({ board: { title, rows, footer, notice }, offers }) {
  const roomy = rows.length <= ROOMY_SEATS;
  return [
    h("h2", null, fit("", title)),
    rows.length
      ? h(
          "ol",
          null,
          rows.map((one) => row(one, roomy)),
        )
      : h(
          "ul",
          { class: "notice" },
          notice.map((line) => h("li", null, fit("", line))),
        ),
    footer && prose("already-out", familiar(footer), 50),
    offers.last_names && lastNames(offers.last_names),
  ];
}

function lastNames(choice) {
  const label = choice.label.length > ROOM_FOR_NAMES ? "Use the last game's names" : choice.label;
  return choiceButton(choice, { label });
}

function row(one, roomy) {
  const { name, up, tag, horses } = one;
  const kinds = ["seat", up && "up", roomy && "roomy", tag.toLowerCase()];
  return h(
    "li",
    { class: kinds.filter(Boolean).join(" "), "aria-current": up && "true" },
    fit("name", familiar(name)),
    h("span", { class: "status" }, horses && horseshoes(...horses), status(one, roomy && !horses)),
  );
}

function status({ tag, die: face, text, short }, inWords) {
  if (tag) return h("b", { class: "tag" }, tag);
  if (face) return die(face);
  if (short && !inWords) return h("span", { class: "times" }, `${short[0]}×`, die(short[1]));
  return text && h("span", null, text);
}

function horseshoes(horses, toLose) {
  const shoes = Array.from({ length: toLose }, (_, index) => h("i", { class: index < horses ? "on" : null }));
  return h("span", { class: "horses", role: "img", "aria-label": counted(horses, "horse") }, shoes);
}
