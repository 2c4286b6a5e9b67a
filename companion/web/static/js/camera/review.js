/** One throw of a lesson: its picture, with a mark on each die that a tap corrects. */

import { link } from "../api.js";
import { openDialog, redrawDialogs } from "../dialog.js";
import { dieCaption, drawDie } from "../dice.js";
import { el } from "../dom.js";
import { drawFaces, drawKinds, plainest } from "../play/faces.js";

/** @import { Die } from "../types.js" */
/**
 * @typedef {[number, number]} Place as fractions of the picture
 * @typedef {Die & {center: Place, size?: number, unread?: boolean}} Label
 * @typedef {object} Throw
 * @property {string} id
 * @property {number} width
 * @property {number} height
 * @property {boolean} checked
 * @property {Label[]} dice
 * @property {Place[]} no_dice
 * @property {Place[]} lying dice that were not thrown this time
 */

const CLOSE_UP_SIZES = 2;
const UNKNOWN_SIZE = 0.1;

/** @param {Throw} shown */
function pictureOf(shown) {
  return link(`/api/camera/lesson/throws/${encodeURIComponent(shown.id)}/picture`);
}

/**
 * @param {Throw} shown
 * @param {Place} center
 */
function sizeAt(shown, center) {
  const sized = shown.dice.find((die) => die.center === center && die.size) ?? shown.dice.find((die) => die.size);
  return sized?.size ?? UNKNOWN_SIZE * Math.max(shown.width, shown.height);
}

/**
 * @param {Throw} shown
 * @param {Place} center
 */
function closeUp(shown, center) {
  const span = CLOSE_UP_SIZES * sizeAt(shown, center);
  const style = {
    width: `${(100 * shown.width) / span}%`,
    translate: center.map((part) => `${-100 * part}%`).join(" "),
  };
  return el("span", { class: "close-up" }, el("img", { src: pictureOf(shown), alt: "", style }));
}

/**
 * Asks what lies at a place: a die that was read, one that was missed, or none.
 * @param {Throw} shown
 * @param {Place} center
 * @param {string[]} kinds
 * @param {(changed: Throw) => void} change
 */
function askAbout(shown, center, kinds, change) {
  const was = shown.dice.find((die) => die.center === center);
  const draft = was && !was.unread ? structuredClone(was) : plainest((was ?? shown.dice[0])?.kind ?? kinds[0]);
  const noDice = shown.no_dice.filter((place) => place !== center);
  openDialog("What does this die show?", (close) => {
    /** @param {Die} chosen */
    const enter = ({ kind, outer, inner, bearings }) => {
      const die = { kind, outer, inner, bearings, center, size: was?.size };
      const dice = was ? shown.dice.map((old) => (old === was ? die : old)) : [...shown.dice, die];
      change({ ...shown, dice, no_dice: noDice });
      close();
    };
    const noDie = () => {
      // A mark that the owner made by a slip says nothing about the camera.
      const places = was?.size ? [...noDice, center] : shown.no_dice;
      change({ ...shown, dice: shown.dice.filter((die) => die !== was), no_dice: places });
      close();
    };
    const choice = drawKinds(draft, redrawDialogs, kinds);
    return [
      el("div", { class: "row" }, closeUp(shown, center), choice, el("button", { onclick: noDie }, "No die")),
      drawFaces(draft, enter),
      el("p", { class: "muted small" }, "Give a face with a logo the number that it stands for."),
    ];
  });
}

/**
 * The marked picture, and a button for each die.
 * @param {Throw} shown
 * @param {string[]} kinds the likeliest first
 * @param {(changed: Throw) => void} change
 */
export function drawReview(shown, kinds, change) {
  /** @param {Place} center */
  const ask = (center) => askAbout(shown, center, kinds, change);
  /** @param {Label} die */
  const caption = (die) => (die.unread ? "?" : dieCaption(die));
  /**
   * @param {Place} center
   * @param {string} text
   * @param {boolean} isDie
   */
  const mark = (center, text, isDie) => {
    const width = `${(140 * sizeAt(shown, center)) / shown.width}%`;
    const style = { left: `${100 * center[0]}%`, top: `${100 * center[1]}%`, width };
    return el("span", { class: ["mark", !isDie && "faint"], style, onclick: () => ask(center) }, el("b", null, text));
  };
  /** @param {MouseEvent} tap */
  const onclick = (tap) => {
    const box = /** @type {Element} */ (tap.currentTarget).getBoundingClientRect();
    const place = [(tap.clientX - box.left) / box.width, (tap.clientY - box.top) / box.height];
    ask(/** @type {Place} */ (place.map((part) => Math.min(1, Math.max(0, part)))));
  };
  const lying = shown.lying.filter((place) => !shown.dice.some((die) => String(die.center) === String(place)));
  const picture = el(
    "div",
    { key: shown.id, class: "picture" },
    el("img", { class: "footage", src: pictureOf(shown), alt: "The throw", draggable: "false", onclick }),
    lying.map((place) => mark(place, "not thrown", false)),
    shown.no_dice.map((place) => mark(place, "no die", false)),
    shown.dice.map((die) => mark(die.center, caption(die), true)),
  );
  const dice = shown.dice.map((die) =>
    el(
      "button",
      { class: "reading", "aria-label": `Correct ${caption(die)}`, onclick: () => ask(die.center) },
      closeUp(shown, die.center),
      !die.unread && drawDie({ ...die, sure: true }),
      caption(die),
    ),
  );
  return { picture, dice };
}
