// Requests to the daemon.
import { askPin } from "./ask.js";
import { Refusal } from "./elements.js";
import { topScreen } from "./screens.js";

const LOCKED = 401;

async function request(path, body) {
  const isFile = body instanceof Blob;
  const options = body === undefined ? {} : { method: "POST", body: isFile ? body : JSON.stringify(body) };
  try {
    const response = await fetch(path, options);
    return { response, answer: await response.json() };
  } catch {
    throw new Refusal("The referee is not answering. Try again in a moment.");
  }
}

/** GETs `path`, or POSTs `body` (a value or a file) to it. Asks for the PIN if the daemon wants it. */
export async function api(path, body) {
  const { response, answer } = await request(path, body);
  if (response.ok) return answer;
  if (response.status !== LOCKED) throw new Refusal(answer.error);
  await unlock();
  return api(path, body);
}

/** Opens the owner's routes until this screen is left. Throws a silent refusal if the pad is cancelled. */
export async function unlock() {
  const screen = topScreen();
  if (!(await api("/api/lock")).locked) return;
  let note = "";
  for (;;) {
    const pin = await askPin("Owner's PIN", note);
    if (pin === null) throw new Refusal();
    const { response, answer } = await request("/api/unlock", { pin });
    if (response.ok) return lockOnLeaving(screen);
    note = answer.error;
  }
}

/** The next person at the display is not the owner. Failing this, the daemon locks by itself in a while. */
export function lockOnLeaving(screen) {
  screen?.onClose(() => api("/api/lock", {}).catch(() => {}));
}
