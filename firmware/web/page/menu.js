// The way to every screen that is not the table.
import { button, h, namedScreens, openNamed } from "./kit.js";

export function open(screen) {
  const listed = [...namedScreens].filter(([, { label }]) => label);
  screen.title("Menu");
  screen.show(
    h(
      "div",
      { class: "tiles menu" },
      listed.map(([name, { label }]) => button(label, () => openNamed(name))),
    ),
  );
}
