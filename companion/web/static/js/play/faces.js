/** The keypad's faces: any die can be entered here, the common ones by a single tap. */

import { select, submitted } from "../controls.js";
import { redrawDialogs } from "../dialog.js";
import { dieCaption, dieInWords, drawDie, spelledOut } from "../dice.js";
import { el, typed } from "../dom.js";
import { BEARINGS, KINDS } from "../kinds.js";

/** @import { Die } from "../types.js" */

/** @param {number} sides */
function numbers(sides) {
  return Array.from({ length: sides }, (_, place) => place + 1);
}

/**
 * @param {string} kind one of KINDS, or a sum such as 2d6
 */
function shapeOf(kind) {
  const [count, sides] = kind.split("d").map(Number);
  return KINDS[kind] ?? { outer_faces: numbers(count * sides).slice(count - 1), inner_dice: 0, inner_sides: 0 };
}

/**
 * @param {string} kind
 * @returns {Die}
 */
export function plainest(kind) {
  const { outer_faces, inner_dice } = KINDS[kind];
  const bearings = kind === "sonar" ? ["N", "SE", "SW"] : undefined;
  return { kind, outer: outer_faces[0], inner: Array(inner_dice).fill(1), bearings };
}

/**
 * @param {Die} die changed in place
 * @param {() => void} redraw
 * @param {string[]} [kinds]
 */
export function drawKinds(die, redraw, kinds = Object.keys(KINDS)) {
  /** @param {Event} event */
  const onchange = (event) => {
    Object.assign(die, plainest(typed(event)));
    redraw();
  };
  const choices = kinds.map((kind) => [kind, KINDS[kind].label]);
  return select({ "aria-label": "Kind of die", value: die.kind, onchange }, choices);
}

/**
 * @param {string} label
 * @param {(text: string) => unknown} enter
 */
export function writtenThrow(label, enter) {
  const onsubmit = submitted((field, form) => {
    enter(field("throw"));
    form.querySelector("input")?.select();
  });
  const field = el("input", { name: "throw", required: true, autocomplete: "off", autocapitalize: "characters" });
  return el(
    "form",
    { key: "written", class: "written-throw", onsubmit },
    el("label", { class: "field grow small" }, label, field),
    el("button", null, "Enter"),
  );
}

/**
 * For a dialog that corrects a throw: a button for each of its dice, and the faces of the chosen one.
 * @param {Die[]} dice
 * @param {{ place: number, die: Die }} chosen a copy of one of them, changed in place
 * @param {(text: string) => unknown} correct given the whole throw
 */
export function drawCorrection(dice, chosen, correct) {
  /** @param {Die} die */
  const enter = (die) => correct(spelledOut(dice.map((old, place) => (place === chosen.place ? die : old))));
  const buttons = dice.map((die, place) => {
    const onclick = () => {
      Object.assign(chosen, { place, die: structuredClone(die) });
      redrawDialogs();
    };
    return el("button", { class: "die-button", "aria-pressed": place === chosen.place, onclick }, drawDie(die));
  });
  return {
    enter,
    dice: el("span", { class: "row grow" }, buttons),
    faces: drawFaces(chosen.die, enter, { marked: true }),
  };
}

/**
 * @param {Die} die as it stands; a die with three inside is changed in place until it is entered
 * @param {(die: Die) => void} enter
 * @param {{ outer?: number | null, marked?: boolean, redraw?: () => void }} [options] the only outer face allowed;
 *   whether to mark `die`; what draws these faces again, unless they are in a dialog
 */
export function drawFaces(die, enter, { outer, marked, redraw = redrawDialogs } = {}) {
  if (die.inner.length > 1) return dieByParts(die, enter, redraw);
  const { outer_faces, inner_dice, inner_sides } = shapeOf(die.kind);
  // A die with numerals would only repeat its caption.
  const isDrawn = ["d6", "double_d6", "action"].includes(die.kind);
  const inners = inner_dice ? numbers(inner_sides).map((face) => [face]) : [[]];
  const keys = (outer ? [outer] : outer_faces).flatMap((face) =>
    inners.map((inner) => {
      const key = { kind: die.kind, outer: face, inner };
      const caption = dieCaption(key);
      const isCurrent = marked && caption === dieCaption(die);
      const props = { "aria-label": `${caption}, ${dieInWords(key)}`, "aria-current": isCurrent || null };
      return el(
        "button",
        { ...props, onclick: () => enter(key) },
        isDrawn && drawDie(key),
        die.kind !== "action" && caption,
      );
    }),
  );
  const count = outer_faces.length;
  const columns = inner_dice ? inner_sides : count > 40 ? 10 : count % 5 ? Math.min(6, count) : 5;
  return [
    inner_dice > 0 &&
      !outer &&
      el("p", { class: "muted small" }, "A row for each outer face, a column for each inner one."),
    el("div", { class: "faces", "data-kind": die.kind, style: { "--columns": columns } }, keys),
  ];
}

/**
 * @param {Die} die
 * @param {(die: Die) => void} enter
 * @param {() => void} redraw
 */
function dieByParts(die, enter, redraw) {
  const { bearings } = die;
  const inners = die.inner.map((face, place) => [
    choiceRow(`Inner die ${place + 1}`, numbers(6), face, (value) => die.inner.splice(place, 1, value)),
    bearings && choiceRow(`Bearing ${place + 1}`, BEARINGS, bearings[place], (way) => bearings.splice(place, 1, way)),
  ]);
  return el(
    "div",
    { class: "stack", onclick: redraw },
    die.outer !== null && choiceRow("Shell", numbers(6), die.outer, (outer) => Object.assign(die, { outer })),
    inners,
    el("button", { class: "primary", onclick: () => enter(die) }, drawDie(die), `Enter ${dieCaption(die)}`),
  );
}

/**
 * @template {string | number} T
 * @param {string} label
 * @param {T[]} values
 * @param {unknown} chosen
 * @param {(value: T) => unknown} choose
 */
function choiceRow(label, values, chosen, choose) {
  const keys = values.map((value) => {
    return el("button", { "aria-pressed": value === chosen, onclick: () => choose(value) }, value);
  });
  return el("div", { class: "choice-row", role: "group", "aria-label": label }, el("span", null, label), keys);
}
