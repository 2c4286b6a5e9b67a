/** The camera's set-up page. */

import { ApiError, get, link, pause, post, query } from "../api.js";
import { leaveDemo } from "../demo.js";
import { byId, el, patch } from "../dom.js";
import { mountHeader } from "../header.js";
import { part, say, showThrow } from "./page.js";
import { TrayArea } from "./tray.js";

/**
 * @typedef {object} State
 * @property {string | null} source a camera's number or "phone"; null for a stream, whose address stays on the server
 * @property {string | null} name
 * @property {string} table
 * @property {boolean} demo
 * @property {import("./tray.js").Edges | null} tray
 * @property {number} north
 * @property {[string, string] | null} stand_in
 * @property {string[]} colours
 * @property {string} status
 * @property {string | null} message
 * @property {boolean} has_picture
 * @property {unknown[]} dice
 * @property {string[]} advice
 * @property {import("./page.js").Throw | null} last_throw
 */

const TABLE = query.get("table");
const STATE_MILLISECONDS = 300;
const PICTURE_MILLISECONDS = 100;

const live = part("live", HTMLImageElement);
const cameras = byId("cameras");
const north = part("north", HTMLInputElement);
const halves = [part("outer", HTMLSelectElement), part("inner", HTMLSelectElement)];
const edges = [...part("edges", HTMLFormElement).querySelectorAll("input")];
const tray = new TrayArea(byId("picture"), byId("tray"), (area) => change({ tray: area }));

/** @type {State | null} */
let state = null;
let isLeaving = false;
let isRestarting = false;
/** @type {Promise<unknown>} */
let polled = Promise.resolve();

/** @param {() => Promise<void>} action */
async function attempt(action) {
  say("problem", "");
  try {
    await action();
  } catch (error) {
    say("problem", error);
  }
}

/** @param {object} changes */
function change(changes) {
  return attempt(async () => {
    if (state?.demo && "source" in changes) await restartOnOwnData();
    fillForms(await post("/api/camera", changes));
  });
}

/** The server restarts on the user's own data, where the choice of camera and their games are kept. */
async function restartOnOwnData() {
  isRestarting = true;
  say("advice", "Leaving the demo…");
  try {
    await leaveDemo();
  } finally {
    isRestarting = false;
  }
}

/** @param {string | null} source */
function choose(source) {
  return change({ source, table: TABLE });
}

/** @param {State} now */
function fillForms(now) {
  edges.forEach((input, side) => {
    input.value = String(Math.round(100 * (now.tray ?? [0, 0, 1, 1])[side]));
  });
  north.value = String(now.north);
  halves.forEach((select, half) => {
    if (!select.length) select.append(new Option("not used", ""), ...now.colours.map((name) => new Option(name, name)));
    if (now.stand_in) select.value = now.stand_in[half];
  });
  show(now);
}

/** @param {State} now */
function show(now) {
  state = now;
  byId("picture").hidden = !now.has_picture;
  byId("no-picture").hidden = now.has_picture;
  byId("demo-note").hidden = !now.demo;
  byId("phone-note").hidden = now.source !== "phone";
  say("chosen", now.name ? `Chosen: ${now.name}` : "");
  say("no-picture", whyNoPicture(now));
  say("advice", now.has_picture ? advice(now) : "");
  showThrow(now.last_throw);
  tray.show(now.tray);
  const compass = byId("compass");
  compass.hidden = now.north === 0;
  compass.style.rotate = `${now.north}deg`;
  for (const button of cameras.querySelectorAll("button[data-source]")) {
    const source = button.getAttribute("data-source");
    button.setAttribute("aria-pressed", String(source ? source === now.source : !now.name));
  }
}

/** @param {State} now */
function whyNoPicture(now) {
  if (!now.name) return "No camera is chosen yet.";
  if (now.source === "phone") return now.message ?? "Waiting for the phone's live view…";
  return now.message ?? (now.status === "offline" ? `${now.name} has ended.` : `${now.name} is starting…`);
}

/** @param {State} now */
function advice(now) {
  if (TABLE && TABLE !== now.table)
    return `This camera serves the table "${now.table}". Choose it again to move it here.`;
  const all = new Set([...now.advice, ...(now.message && now.dice.length ? [now.message] : [])]);
  if (all.size) return [...all].join(" ");
  return now.dice.length ? "Distance, focus and light are good." : "Point the camera down at where the dice will land.";
}

async function listCameras() {
  /** @type {{source: string, name: string}[]} */
  const found = await get("/api/camera/devices");
  const choices = [...found, { source: "phone", name: "A phone" }, { source: "", name: "No camera" }];
  const again = found.length ? "Look again" : "None found here: look again";
  patch(
    cameras,
    choices.map(({ source, name }) =>
      el("button", { "data-source": source, onclick: () => choose(source || null) }, name),
    ),
    el("button", { class: "quiet", onclick: () => attempt(listCameras) }, again),
  );
}

async function explainPhone() {
  const { lan } = await get("/api/network");
  const first = lan ? "Join" : "Start the companion with “doubledice serve --lan”. Then join";
  say(
    "phone-note",
    `${first} from the phone by the table screen's QR code, open Camera there, and start the live view.`,
  );
}

function choosePair() {
  const [outer, inner] = halves.map((select) => select.value);
  const isPair = outer !== "" && inner !== "" && outer !== inner;
  const note = isPair ? "Throw both together." : "Choose two different colours.";
  say("pair-note", outer || inner ? note : "");
  return change({ stand_in: isPair ? [outer, inner] : null });
}

/** Asking for the state also keeps throws from the game, for a few seconds at a time. */
async function followState() {
  for (let isLost = false; ; await pause(STATE_MILLISECONDS)) {
    if (document.hidden || isLeaving || isRestarting) continue;
    try {
      const answer = post("/api/camera/test", { on: !TABLE || TABLE === state?.table });
      polled = answer.catch(() => null);
      (state ? show : fillForms)(await answer);
      if (isLost) say("problem", "");
      isLost = false;
    } catch (error) {
      isLost = true;
      if (!isRestarting) say("problem", error);
      if (error instanceof ApiError && error.status === 403) {
        byId("set-up").hidden = true;
        byId("elsewhere").hidden = false;
        return;
      }
      await pause(2000);
    }
  }
}

async function followPicture() {
  for (; ; await pause(PICTURE_MILLISECONDS)) {
    if (document.hidden || isRestarting || !state?.has_picture) continue;
    live.src = `/api/camera/picture?at=${Date.now()}`;
    await live.decode().catch(() => null);
  }
}

async function endTest() {
  await polled;
  await post("/api/camera/test", { on: false }).catch(() => null);
}

/**
 * The test ends before the next page opens, so that the first real throw reaches the game.
 * @param {MouseEvent} event
 */
async function leaveByLink(event) {
  const anchor = event.target instanceof Element && event.target.closest("a");
  if (!anchor || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  isLeaving = true;
  await endTest();
  location.assign(anchor.href);
}

part("stream", HTMLFormElement).addEventListener("submit", (event) => {
  event.preventDefault();
  choose(part("address", HTMLInputElement).value.trim());
});
part("edges", HTMLFormElement).addEventListener("submit", (event) => {
  event.preventDefault();
  change({ tray: edges.map((input) => input.valueAsNumber / 100) });
});
byId("whole").addEventListener("click", () => change({ tray: null }));
north.addEventListener("change", () => change({ north: (((north.valueAsNumber || 0) % 360) + 360) % 360 }));
for (const select of halves) select.addEventListener("change", choosePair);
part("done", HTMLAnchorElement).href = link("/");
part("as-camera", HTMLAnchorElement).href = link("/phone-camera");
document.addEventListener("click", leaveByLink);
document.addEventListener("visibilitychange", () => document.hidden && endTest());
addEventListener("pageshow", () => {
  isLeaving = false;
});

mountHeader();
followState();
followPicture();
attempt(listCameras).then(() => explainPhone().catch(() => null));
