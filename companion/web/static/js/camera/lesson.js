/** "Teach it my dice": the owner checks about twenty throws, and the camera learns from them. */

import { ApiError, get, pause, post, request } from "../api.js";
import { columnHeads } from "../controls.js";
import { confirmed } from "../dialog.js";
import { byId, counted, el, patch } from "../dom.js";
import { part, say } from "./page.js";
import { drawReview } from "./review.js";

/** @import { Throw } from "./review.js" */
/**
 * @typedef {{dice: number, right: number, sure_and_right: number, sure_and_wrong: number}} Score
 * @typedef {{pictures: number, before: Score, after: Score, kept: boolean, notes: string[]}} Report
 * @typedef {object} Lesson
 * @property {boolean} open
 * @property {boolean} demo
 * @property {Throw[]} throws
 * @property {string[]} kinds
 * @property {number} shown how many pictures the camera has been shown, in all
 * @property {number} least
 * @property {boolean} learning
 * @property {boolean} will_learn
 * @property {Report | {error: string} | null} outcome
 */

const ROUTE = "/api/camera/lesson";
const POLL_MILLISECONDS = { open: 250, closed: 3000 };
const ENOUGH_THROWS = 20;
const DOUBLE_TAP_MILLISECONDS = 350;

/** @type {[string, keyof Score][]} */
const SCORE_ROWS = [
  ["Right", "right"],
  ["Right without asking", "sure_and_right"],
  ["Wrong without asking", "sure_and_wrong"],
];

const photos = part("lesson-photos", HTMLInputElement);

/** @type {Lesson | null} */
let lesson = null;
/** @type {Map<string, Throw>} Throws with corrections that are not confirmed yet. */
const drafts = new Map();
/** @type {string | null} The throw that the owner went back to. Otherwise the first unchecked one is shown. */
let visited = null;
/** Counts actions, so that a poll which was overtaken by one is dropped. */
let actions = 0;
let isBusy = false;

/**
 * One at a time. The buttons rest for a moment, or the second half of a double tap would confirm the next throw unseen.
 * @param {() => Promise<Lesson>} action
 */
async function attempt(action) {
  while (isBusy) await pause(50);
  const rested = pause(DOUBLE_TAP_MILLISECONDS);
  isBusy = true;
  say("problem", "");
  draw();
  try {
    lesson = await action();
  } catch (error) {
    say("problem", error);
  }
  actions += 1;
  draw();
  await rested;
  isBusy = false;
  draw();
}

/**
 * @param {string} path
 * @param {object} [body]
 */
function send(path, body) {
  return attempt(() => post(ROUTE + path, body));
}

/**
 * @param {string} label
 * @param {() => unknown} onclick
 * @param {{class?: string, disabled?: boolean}} [looks]
 */
function button(label, onclick, looks = {}) {
  // Not `disabled` while busy, which would take the keyboard's focus away.
  return el("button", { onclick: () => isBusy || onclick(), "aria-disabled": isBusy || null, ...looks }, label);
}

/** @param {Throw} shown */
function confirm({ id, dice, no_dice }) {
  return attempt(async () => {
    const answer = await post(`${ROUTE}/throws/${encodeURIComponent(id)}`, { dice, no_dice });
    drafts.delete(id);
    return answer;
  });
}

/** @param {Throw} changed */
function change(changed) {
  drafts.set(changed.id, changed);
  draw();
  if (changed.checked) confirm(changed);
}

/** @param {string | null} id */
function visit(id) {
  visited = id;
  draw();
}

async function forget() {
  const explanation = el("p", null, "Its pictures of your dice are deleted, and it reads as it did when it was new.");
  if (await confirmed("Forget all that it was taught?", explanation, "Forget")) await send("/forget");
}

function addPhotos() {
  const files = [...(photos.files ?? [])];
  photos.value = "";
  return attempt(async () => {
    for (const file of files) {
      await request(`${ROUTE}/photos`, { method: "POST", body: file }).catch((error) => {
        say("problem", `${file.name}: ${error.message}`);
      });
    }
    return get(ROUTE);
  });
}

/** @param {Lesson} now */
function standing({ learning, will_learn, outcome }) {
  if (learning || will_learn) return "It is learning from them in the background, and may read worse until then.";
  if (!outcome) return "";
  if ("error" in outcome) return outcome.error;
  return outcome.kept ? "It reads better for them." : "They made it no better, so it reads untaught.";
}

/** @param {Lesson} now */
function drawInvitation(now) {
  return [
    el("p", null, "Does it misread your dice, or ask too often? Check about twenty throws, and it learns them."),
    now.shown > 0 &&
      el("p", { class: "muted" }, `It has been shown ${counted(now.shown, "picture")}. ${standing(now)}`),
    el(
      "div",
      { class: "row" },
      button("Teach it my dice", () => send("", { open: true })),
      now.shown > 0 && button("Forget", forget, { class: "quiet" }),
    ),
  ];
}

/**
 * @param {Lesson} now
 * @param {Throw} shown
 * @param {HTMLElement[]} dice
 */
function drawQuestion(now, shown, dice) {
  const number = now.throws.findIndex(({ id }) => id === shown.id) + 1;
  const isUnread = shown.dice.some((die) => die.unread);
  const goOn = () => {
    visited = null;
    return shown.checked && !drafts.has(shown.id) ? draw() : confirm(shown);
  };
  const ask = dice.length ? "Tap a die that is wrong." : "It sees no die.";
  return [
    el("h3", { role: "status" }, `Throw ${number} of ${now.throws.length}`),
    el("p", null, isUnread ? "Tap each ? and say what it shows." : ask, " If one was missed, tap it in the picture."),
    el("div", { class: "row" }, dice),
    el(
      "div",
      { key: "answer", class: "row" },
      button(shown.checked ? "Go on" : "That's right", goOn, {
        class: "primary",
        disabled: isUnread || shown.dice.length + shown.no_dice.length === 0,
      }),
      button("Leave it out", () => send(`/throws/${encodeURIComponent(shown.id)}/discard`)),
    ),
  ];
}

function drawWaiting() {
  return [
    el("h3", { role: "status" }, "Throw your dice"),
    el("p", null, "Several at once teach it faster. These throws do not reach your game."),
    el(
      "div",
      { key: "other ways", class: "row" },
      button("It missed my throw", () => send("/throws")),
      button("Add photos", () => photos.click()),
    ),
  ];
}

/** @param {Report | {error: string}} outcome */
function drawOutcome(outcome) {
  if ("error" in outcome) return el("p", { class: "notice bad" }, outcome.error);
  const { before, after } = outcome;
  const rows = SCORE_ROWS.map(([label, name]) =>
    el("tr", null, el("th", { scope: "row" }, label), el("td", null, before[name]), el("td", null, after[name])),
  );
  const heads = columnHeads([`Of ${after.dice} dice`, "Untaught", "Taught"]);
  return [
    el("p", null, el("b", null, outcome.kept ? "Better, so it is kept." : "No better, so it reads untaught.")),
    el("table", { class: "scores" }, el("tr", null, heads), rows),
    el("p", { class: "muted small" }, ["Scored on throws that it did not learn from.", ...outcome.notes].join(" ")),
  ];
}

/**
 * @param {Lesson} now
 * @param {Throw | undefined} shown
 */
function drawProgress(now, shown) {
  const checked = now.throws.filter((each) => each.checked).length;
  const place = shown ? now.throws.findIndex(({ id }) => id === shown.id) : now.throws.length;
  const isReady = checked >= ENOUGH_THROWS && !now.outcome;
  const few = now.shown < now.least ? ` It can start from ${now.least}.` : "";
  return el(
    "div",
    { key: "progress", class: "stack" },
    el(
      "div",
      { class: "row" },
      button("← Earlier", () => visit(now.throws[place - 1].id), { class: "quiet", disabled: place === 0 }),
      button("Later →", () => visit(now.throws[place + 1]?.id ?? null), { class: "quiet", disabled: !shown }),
    ),
    el("progress", { max: ENOUGH_THROWS, value: String(checked), "aria-label": "Throws checked" }),
    el("p", null, `${checked} of about ${ENOUGH_THROWS} throws checked.${few}`),
    el(
      "div",
      { class: "row" },
      button(`Learn from ${counted(now.shown, "picture")}`, () => send("/learn"), {
        class: isReady ? "primary" : "",
        disabled: now.learning || now.shown < now.least,
      }),
      button("Finish", () => send("", { open: false })),
    ),
    el(
      "div",
      { id: "outcome", role: "status" },
      now.learning ? "Learning. This takes up to a minute…" : now.outcome && drawOutcome(now.outcome),
    ),
  );
}

function draw() {
  if (!lesson) return;
  byId("teach").hidden = lesson.demo;
  document.body.classList.toggle("teaching", lesson.open);
  const current = lesson.throws.find(({ id }) => id === visited) ?? lesson.throws.find((each) => !each.checked);
  const shown = current && (drafts.get(current.id) ?? current);
  const usual = lesson.throws.findLast((each) => each.checked && each.dice.length)?.dice[0].kind ?? "double_d6";
  const review = shown && drawReview(shown, [...new Set([usual, ...lesson.kinds])], change);
  patch(byId("review"), review?.picture);
  if (!lesson.open) return patch(byId("lesson"), drawInvitation(lesson));
  patch(byId("lesson"), review ? drawQuestion(lesson, shown, review.dice) : drawWaiting(), drawProgress(lesson, shown));
}

async function followLesson() {
  for (let next = 0; ; await pause(POLL_MILLISECONDS.open)) {
    if (document.hidden || isBusy || (!lesson?.open && performance.now() < next)) continue;
    next = performance.now() + POLL_MILLISECONDS.closed;
    const asked = actions;
    const answer = await get(ROUTE).catch((error) => error);
    if (answer instanceof ApiError && answer.status === 403) return;
    if (answer instanceof Error || asked !== actions) continue;
    lesson = answer;
    draw();
  }
}

photos.addEventListener("change", addPhotos);
followLesson();
