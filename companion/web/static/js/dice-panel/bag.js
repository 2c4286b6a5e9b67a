/** The remembered dice: a card for each die or pair, and the ways to pair them. */

import { labelled, select, submitted } from "../controls.js";
import { confirmed, openDialog } from "../dialog.js";
import { drawDie } from "../dice.js";
import { el } from "../dom.js";
import { act } from "./state.js";

/** @import { SensorDie, Sensors } from "./state.js" */

const LINKS = {
  connected: ["Connected", "good"],
  connecting: ["Connecting…", ""],
  adverts: ["Heard, not connected", "warn"],
  waiting: ["Waiting", "warn"],
  away: ["Asleep or away", ""],
};

/** @param {Sensors} state */
export function drawBag({ dice, pairing, boards }) {
  const next = boards.length ? "Roll once, and the board's die appears here." : "Add one below, and it is remembered.";
  if (!dice.length) return el("p", { class: "muted" }, `None yet. ${next}`);
  const inners = new Set(dice.map((die) => die.inner));
  const cards = dice
    .filter((die) => !inners.has(die.id))
    .map((die) =>
      card(
        die,
        dice.find((other) => other.id === die.inner),
      ),
    );
  return [el("ul", { class: "plain grid" }, cards), dice.length > 1 && drawPairing(dice, pairing)];
}

/**
 * @param {SensorDie} outer
 * @param {SensorDie | undefined} inner
 */
function card(outer, inner) {
  const parts = inner
    ? [
        el(
          "div",
          { class: "row" },
          el("h3", { class: "grow" }, `Double ${outer.kind}`),
          button("Unpair", outer, unpair),
        ),
        drawSensor(outer, "Outer"),
        drawSensor(inner, "Inner"),
      ]
    : [drawSensor(outer, outer.maker === "board" ? "Serial board" : outer.kind)];
  return el("li", { key: outer.id, class: "card stack" }, parts);
}

/**
 * @param {SensorDie} die
 * @param {string} role
 */
function drawSensor(die, role) {
  const [link, tone] = die.via === "webhook" ? ["Through the Pixels app", ""] : LINKS[die.link];
  const power = die.charging ? "Charging" : die.low ? "Low battery" : "Battery";
  return el(
    "div",
    { key: die.id, class: "stack", role: "group", "aria-label": die.name },
    el(
      "div",
      { class: "row" },
      el(
        "div",
        { class: "grow" },
        el("strong", null, die.name),
        el("p", { class: "muted small" }, `${role} · ${die.id}`),
      ),
      // Its room is kept, so that the page stands still while a die rolls.
      el(
        "span",
        { class: "dice", style: { visibility: die.face ? "visible" : "hidden" } },
        drawDie({ kind: die.kind, outer: die.face ?? (die.kind === "d00" ? 0 : 1), inner: [] }),
      ),
    ),
    el(
      "div",
      { class: "row" },
      el("span", { class: ["chip", tone] }, link),
      die.battery !== null && el("span", { class: ["chip", die.low && "bad"] }, `${power} ${die.battery}%`),
      die.player && el("span", { class: "chip" }, `Belongs to ${die.player}`),
    ),
    el(
      "div",
      { class: "row" },
      button("Edit", die, edit),
      die.commands.includes("blink") && button("Blink", die, () => act("command", { die: die.id, command: "blink" })),
      die.commands.includes("calibrate") &&
        button("Calibrate", die, () => act("command", { die: die.id, command: "calibrate" })),
      button("Forget", die, forget),
    ),
  );
}

/**
 * @param {string} label
 * @param {SensorDie} die
 * @param {(die: SensorDie) => unknown} action
 */
function button(label, die, action) {
  return el("button", { key: label, "aria-label": `${label} ${die.name}`, onclick: () => action(die) }, label);
}

/** @param {SensorDie} die */
function unpair(die) {
  return act("unpair", { die: die.id });
}

/** @param {SensorDie} die */
async function forget(die) {
  const explanation = "Its name, player and pairing are forgotten. Its rolls stay in the log.";
  if (await confirmed(`Forget ${die.name}?`, explanation, "Forget")) await act("forget", { die: die.id });
}

/** @param {SensorDie} die */
function edit(die) {
  openDialog(`Edit ${die.name}`, (close) => {
    const save = submitted(async (field) => {
      const isSaved =
        (await act("name", { die: die.id, name: field("name") })) &&
        (await act("player", { die: die.id, player: field("player") })) &&
        (die.maker !== "godice" || (await act("shell", { die: die.id, kind: field("kind") })));
      if (isSaved) close();
    });
    const shells = [
      ["d6", "No shell: a d6"],
      ["d10", "The d10 shell"],
      ["d00", "The percentile shell, 00 to 90"],
    ];
    return el(
      "form",
      { class: "stack", onsubmit: save },
      labelled("Name", el("input", { name: "name", value: die.name, required: true, maxlength: 64 })),
      labelled("Player (empty if shared)", el("input", { name: "player", value: die.player ?? "", maxlength: 64 })),
      die.maker === "godice" && labelled("Shell", select({ name: "kind", value: die.kind }, shells)),
      el("button", { class: "primary" }, "Save"),
    );
  });
}

/**
 * @param {SensorDie[]} dice
 * @param {Sensors["pairing"]} pairing
 */
function drawPairing(dice, pairing) {
  const on = !pairing?.active;
  return el(
    "div",
    { class: "row" },
    el(
      "button",
      { class: on && "primary", onclick: () => act("pair-by-rolling", { on }) },
      on ? "Pair two dice by rolling" : "Stop pairing",
    ),
    el("button", { onclick: () => pairFromList(dice) }, "Pair from a list"),
    el("p", { class: pairing && "notice", role: "status" }, pairing?.prompt),
  );
}

/** @param {SensorDie[]} dice */
function pairFromList(dice) {
  const choices = dice.map(({ id, name }) => [id, name]);
  openDialog("Make a double die", (close) => {
    const save = submitted(async (field) => {
      if (await act("pair", { outer: field("outer"), inner: field("inner") })) close();
    });
    return el(
      "form",
      { class: "stack", onsubmit: save },
      labelled("Outer die", select({ name: "outer", value: dice[0].id }, choices)),
      labelled("Inner die", select({ name: "inner", value: dice[1].id }, choices)),
      el("button", { class: "primary" }, "Pair"),
    );
  });
}
