// Requests to the daemon.
import { askPin } from "./ask.js";
import { Refusal } from "./elements.js";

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

/** Returns once the owner's routes are open to this browser; throws a silent refusal if the pad is cancelled. */
export async function unlock() {
  if (!(await api("/api/lock")).locked) return;
  let note = "";
  for (;;) {
    const pin = await askPin("Owner's PIN", note);
    if (pin === null) throw new Refusal();
    const { response, answer } = await request("/api/unlock", { pin });
    if (response.ok) return;
    note = answer.error;
  }
}
