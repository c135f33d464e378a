// Elements. Strings only ever become text nodes, so that no name can be markup.

const TOAST_MS = 5000;

/** An element. `on...` attributes are listeners, `--...` are CSS variables, and false or null ones are left out. */
export function h(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (value === false || value == null) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, ...children);
}

/** Replaces the children. Lists are flattened; false, null and "" are left out. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

/** A button that ignores further taps while `onTap` is at work, and shows its error if it fails. */
export function button(label, onTap, { kind, pressed, ...attributes } = {}) {
  let busy = false;
  async function onclick(event) {
    // Left focused by a finger or mouse, the button would take the space bar for itself.
    if (event.detail) event.currentTarget.blur();
    if (busy) return;
    busy = true;
    try {
      await onTap(event);
    } catch (error) {
      complain(error);
    } finally {
      busy = false;
    }
  }
  const state = pressed === undefined ? null : String(pressed);
  return h("button", { type: "button", class: kind, "aria-pressed": state, onclick, ...attributes }, label);
}

/** What the referee would not do, and why, in words for people. */
export class Refusal extends Error {}

/** Shows a refusal. Anything else is a bug, and is also left for the console. */
export function complain(error) {
  if (error.message) toast(error.message);
  if (!(error instanceof Refusal)) reportError(error);
}

const ruler = new OffscreenCanvas(1, 1).getContext("2d");

/** One line that shrinks to the width it is given. Measuring it here spares the browser a second layout. */
export function fit(kind, text, font = 'bold 100px "Roboto Slab"') {
  ruler.font = font;
  const ems = Math.max(ruler.measureText(text).width / 97, 1);
  return h("div", { class: `fit ${kind}` }, h("span", { "--ems": ems.toFixed(2) }, text));
}

/** A line in the sign painter's script. */
export const script = (kind, text) => fit(`script ${kind}`, text, "100px Lobster");

let toastTimer;

export function toast(text) {
  const note = document.getElementById("toast");
  note.textContent = text;
  // Showing it afresh lifts it above any screen opened since.
  note.hidePopover();
  note.showPopover();
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => note.hidePopover(), TOAST_MS);
}

/** A picture that is fetched again and again, one at a time, while it is on an open screen. */
export function livePicture(url, screen, { alt = "What the camera sees", everyMs = 150 } = {}) {
  let timer;
  let open = true;
  const load = () => {
    if (open && picture.isConnected) picture.src = `${url}?${performance.now()}`;
  };
  const again = (ms) => () => (timer = setTimeout(load, ms));
  const picture = h("img", { class: "live", src: url, alt, onload: again(everyMs), onerror: again(1000) });
  screen.onClose(() => {
    open = false;
    clearTimeout(timer);
  });
  return picture;
}
