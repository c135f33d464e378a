// Draws what the table sends, and finds it again when the connection is lost. It sends nothing.

const RETRY_MS = 2000;
// Three of the table's heartbeats.
const SILENCE_MS = 16000;
const PIPS = ["", "4", "26", "246", "0268", "02468", "023568"];

let source;
let timer;
let drawn;
let version;

/** Strings only ever become text nodes, so that no name can be markup. */
function element(tag, kind, ...children) {
  const made = Object.assign(document.createElement(tag), { className: kind });
  made.append(...children.flat().filter((child) => child || child === 0));
  return made;
}

/** Text that shrinks once it has more letters than there is room for. */
function line(kind, text, roomFor, lines = 1) {
  if (!text) return null;
  const made = element("p", kind, text);
  made.style.setProperty("--shrink", Math.min(1, (roomFor / text.length) ** (1 / lines)).toFixed(2));
  return made;
}

function die({ face, kept, dimmed }) {
  const pips = [...PIPS[face]].map((cell) => {
    const pip = element("i", "");
    pip.style.gridArea = `${Math.floor(cell / 3) + 1} / ${(cell % 3) + 1}`;
    return pip;
  });
  const made = element("span", `die${kept ? " farmed" : ""}${dimmed ? " dimmed" : ""}`, pips);
  made.dataset.face = face;
  return Object.assign(made, { role: "img", ariaLabel: String(face) });
}

function horses([on, toLose]) {
  const shoes = Array.from({ length: toLose }, (_, place) => element("i", place < on ? "on" : ""));
  return Object.assign(element("span", "horses", shoes), { role: "img", ariaLabel: `Horses: ${on}` });
}

function seat(row) {
  const says = row.tag || (row.die ? die({ face: row.die }) : row.text);
  const kind = row.up ? "up" : row.tag.toLowerCase();
  return element("li", kind, element("b", "", row.name), row.horses && horses(row.horses), element("span", "says", says));
}

function tonight({ standings, players, rows }) {
  // A phone scrolls. On a TV the standings get the room that the game's players leave.
  const shown = innerHeight > innerWidth ? standings : standings.slice(0, Math.max(0, 10 - rows.length));
  if (!shown.length) return [];
  const score = ({ name, games, lost }) =>
    element("li", "", element("b", "", name), element("span", "says", `bought ${lost} of ${games}`));
  const title = shown.length < players ? `Tonight's best ${shown.length} of ${players}` : "Tonight";
  return [element("h2", "", title), element("ol", "", shown.map(score))];
}

function draw(view) {
  const { tally } = view;
  const dice = element("div", "dice", view.dice.map(die));
  dice.style.setProperty("--count", Math.max(5, view.dice.length));
  const mark = tally ? [`${tally.count} ${tally.label}`, tally.note] : [view.mark, view.mark_text];
  // At a big moment it tells of the dice, and otherwise it ends the headline: "Three sixes, for Bo".
  const byline = line("byline", view.byline, 34);
  const parts = {
    sign: [line("bar", view.bar || "dicecup", 28), element("p", "game", view.mood !== "idle" && view.title)],
    felt: [
      view.mood === "moment" && byline,
      view.dice.length > 0 && dice,
      line("headline", view.headline, 16, view.headline.length > 32 ? 1.6 : 1),
      view.mood !== "moment" && byline,
      line("text", view.text, 80, 2),
    ],
    next: [
      view.up && element("div", "", line("big", view.up, 15, 1.6), line("small", view.prompt, 50, 2)),
      mark[0] && element("div", "mark", line("big", mark[0], 15, 1.6), line("small", mark[1], 50, 2)),
    ],
    board: view.rows.length ? [element("h2", "", view.stage), element("ol", "", view.rows.map(seat))] : [],
    tonight: tonight(view),
  };
  document.body.dataset.mood = view.mood;
  document.body.style.setProperty("--rows", Math.max(10, view.rows.length - 1));
  for (const [id, children] of Object.entries(parts))
    document.getElementById(id).replaceChildren(...children.filter(Boolean));
}

function connectIn(ms) {
  clearTimeout(timer);
  timer = setTimeout(connect, ms);
}

function connect() {
  source?.close();
  document.getElementById("offline").hidden = false;
  source = new EventSource("events");
  connectIn(SILENCE_MS);
  source.onmessage = ({ data }) => {
    connectIn(SILENCE_MS);
    document.getElementById("offline").hidden = true;
    if (data === drawn) return;
    const view = JSON.parse((drawn = data));
    // After an upgrade this script is out of date.
    if (version && view.version !== version) return location.reload();
    version = view.version;
    draw(view);
  };
  // A browser gives up for good after a refusal, so its own retrying is not enough.
  source.onerror = () => {
    source.close();
    document.getElementById("offline").hidden = false;
    connectIn(RETRY_MS * (1 + Math.random()));
  };
}

connect();
