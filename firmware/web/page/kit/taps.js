// Tells a tap from the second half of a double tap, whatever has come under the finger in between.

const DOUBLE_TAP_MS = 450;
const DOUBLE_TAP_PX = 40;

let previous = null;

/** After a button that `repeats`, such as a key, the next tap always counts. */
export function tapCounts({ detail, pointerType, timeStamp, clientX, clientY }, repeats) {
  const byKeyboard = detail === 0;
  if (byKeyboard) return true;
  const doubled =
    previous &&
    timeStamp - previous.timeStamp < DOUBLE_TAP_MS &&
    Math.hypot(clientX - previous.clientX, clientY - previous.clientY) < DOUBLE_TAP_PX &&
    // The browser counts a mouse's clicks reliably, but not a finger's.
    (pointerType !== "mouse" || detail > 1);
  if (!doubled) previous = repeats ? null : { timeStamp, clientX, clientY };
  return !doubled;
}
