/** Setting up a game. Everything has a default, so that Start works at once. */

import { causeOf, link } from "../api.js";
import { labelled, linkButton, select, tick } from "../controls.js";
import { leaveDemo } from "../demo.js";
import { openDialog, redrawDialogs } from "../dialog.js";
import { el, typed } from "../dom.js";
import { glyph, glyphButton } from "../glyphs.js";
import { act } from "../play/act.js";
import { LONGEST_NAME } from "../play/seats.js";
import { currentScreen } from "../play/session.js";
import { recall, remember } from "../prefs.js";
import { toast } from "../toast.js";
import { seatMark } from "../view/seats.js";
import { drawAbout } from "./about.js";

/** @import { Game, HouseRule } from "../types.js" */

/**
 * @typedef {{ name: string, bot: boolean, easy?: boolean, dice: string }} Seat
 * @typedef {{ seats: Seat[], diceOnly: boolean, guided: boolean, options: Record<string, unknown>, owned: string[] }} Choices
 */

/** @returns {Seat} */
function emptySeat(name = "") {
  return { name, bot: false, dice: "" };
}

/**
 * As this browser last had them, or else the names that the companion knows.
 * @param {Game} game
 * @param {string[]} names
 * @returns {Choices}
 */
function firstChoices(game, names) {
  const [least, most] = game.players;
  const seats = structuredClone(recall("seats", names.slice(0, least).map(emptySeat))).slice(0, most);
  while (seats.length < least) seats.push(emptySeat());
  const before = recall(`rules.${game.id}`, /** @type {Choices["options"]} */ ({}));
  const options = game.house_rules.map((rule) => {
    const legal = rule.choices.length ? rule.choices.map(({ value }) => value) : [true, false];
    return [rule.id, legal.find((value) => value === before[rule.id]) ?? rule.preselected];
  });
  const diceOnly = !game.full || (game.dice_only && recall("diceOnly", false));
  const guided = game.has_steps && !recall(`played.${game.id}`, false);
  return { seats, diceOnly, guided, options: Object.fromEntries(options), owned: recall("owned", ["d6"]) };
}

/**
 * @param {Seat} seat
 * @param {number} place
 * @param {Choices} choices
 */
function nameOf(seat, place, { diceOnly }) {
  return seat.name.trim() || `${seat.bot && !diceOnly ? "Bot" : "Player"} ${place + 1}`;
}

/**
 * @param {Game} game
 * @param {Choices} choices
 */
function keep(game, { seats, diceOnly, options, owned }) {
  remember("seats", seats);
  remember("owned", owned);
  remember(`rules.${game.id}`, options);
  if (hasTwoWays(game)) remember("diceOnly", diceOnly);
}

/**
 * @param {Game} game
 * @param {Choices} choices
 */
async function start(game, choices) {
  const { seats, diceOnly, options, owned } = choices;
  keep(game, choices);
  remember(`played.${game.id}`, true);
  // The demo would throw its sample dice into this game, and then throw the game away.
  if (currentScreen().demo) await leaveDemo();
  const players = seats.map((seat, place) => ({
    name: nameOf(seat, place, choices),
    bot: seat.bot && !diceOnly,
    easy: seat.easy ?? false,
    dice: seat.dice
      .split(",")
      .map((die) => die.trim())
      .filter(Boolean),
  }));
  const missing = game.dice.filter((die) => die.stand_in && !owned.includes(die.kind));
  return act("start", {
    game: game.id,
    players,
    dice_only: diceOnly,
    guided: choices.guided,
    options,
    stand_ins: missing.map(({ kind }) => kind),
  });
}

/**
 * @template {object} T
 * @param {T} target
 * @param {Partial<T>} changes
 */
function change(target, changes) {
  Object.assign(target, changes);
  redrawDialogs();
}

/**
 * @param {Game} game
 * @param {string[]} names of earlier players
 */
export function openSetup(game, names) {
  const choices = firstChoices(game, names);
  openDialog(game.title, (close) => {
    /** @param {Event} event */
    const onsubmit = async (event) => {
      event.preventDefault();
      if (await start(game, choices).catch((error) => toast(causeOf(error)))) close();
    };
    // A look at How to play leaves the page, so every change is kept as it is made.
    const kept = () => keep(game, choices);
    const rules = game.house_rules.filter((rule) => !(rule.full_game_only && choices.diceOnly));
    const known = names.map((name) => el("option", null, name));
    return el(
      "form",
      { class: "stack setup", onsubmit, oninput: kept, onchange: kept, onclick: kept },
      drawAbout(game),
      hasTwoWays(game) && ways(choices),
      game.has_steps &&
        tick("Guide us through the first round", choices.guided, () => change(choices, { guided: !choices.guided })),
      players(game, choices),
      el("datalist", { id: "known-names" }, known),
      diceOwned(game, choices),
      rules.length > 0 &&
        el(
          "details",
          { key: "rules" },
          el("summary", null, `House rules (${rules.length})`),
          el(
            "div",
            { class: "stack" },
            rules.map((rule) => houseRule(rule, choices)),
          ),
        ),
      ownDice(choices),
      el(
        "div",
        { key: "start", class: "row setup-start" },
        el("button", { class: "primary grow" }, "Start the game"),
        linkButton(link("/guide", { game: game.id }), glyph("book"), "How to play"),
        hasTwoWays(game) && linkButton(link("/print", { game: game.id }), glyph("print"), "Print"),
      ),
    );
  });
}

/**
 * A game with a board can be played on screen, or with printed pieces.
 * @param {Game} game
 */
function hasTwoWays(game) {
  return game.full && game.dice_only;
}

/** @param {Choices} choices */
function ways(choices) {
  /**
   * @param {boolean} diceOnly
   * @param {string} title
   * @param {string} text
   */
  const way = (diceOnly, title, text) =>
    el(
      "label",
      { class: "way" },
      el("input", {
        type: "radio",
        name: "way",
        checked: choices.diceOnly === diceOnly,
        onchange: () => change(choices, { diceOnly }),
      }),
      el("span", null, el("b", null, title), el("span", { class: "small" }, text)),
    );
  return el(
    "div",
    { class: "ways", role: "radiogroup", "aria-label": "How to play it" },
    way(false, "Full game", "Board and cards on screen. You bring the dice."),
    way(true, "Dice only", "Your own pieces. The screen calls the dice and scores."),
  );
}

/**
 * @param {Game} game
 * @param {Choices} choices
 */
function players(game, choices) {
  const { seats } = choices;
  const [least, most] = game.players;
  const rows = seats.map((seat, place) => {
    const field = {
      class: "grow",
      value: seat.name,
      placeholder: nameOf({ ...seat, name: "" }, place, choices),
      maxlength: LONGEST_NAME,
      list: "known-names",
      dir: "auto",
      autocomplete: "off",
      "aria-label": `Name of player ${place + 1}`,
      oninput: (/** @type {Event} */ event) => change(seat, { name: typed(event) }),
    };
    const bot = tick("Bot", seat.bot, () => change(seat, { bot: !seat.bot }), {
      "aria-label": `Player ${place + 1} is a bot`,
    });
    const easy = tick("Easy", seat.easy ?? false, () => change(seat, { easy: !seat.easy }), {
      "aria-label": `Bot ${place + 1} is easy to beat`,
    });
    const remove = () => change(choices, { seats: seats.filter((other) => other !== seat) });
    return el(
      "div",
      { class: "row" },
      seatMark(place),
      el("input", field),
      !choices.diceOnly && [bot, seat.bot && easy],
      seats.length > least && glyphButton("close", `Remove player ${place + 1}`, remove),
    );
  });
  const add = { type: "button", class: "quiet", onclick: () => change(choices, { seats: [...seats, emptySeat()] }) };
  return el(
    "fieldset",
    { key: "players" },
    el("legend", null, "Players, clockwise"),
    el("div", { class: "seat-rows" }, rows, seats.length < most && el("button", add, glyph("plus"), "Add a player")),
  );
}

/**
 * @param {Game} game
 * @param {Choices} choices
 */
function diceOwned(game, choices) {
  const rows = game.dice
    .filter((die) => die.stand_in)
    .map(({ kind, label, stand_in }) => {
      const checked = choices.owned.includes(kind);
      const owned = checked ? choices.owned.filter((other) => other !== kind) : [...choices.owned, kind];
      const note = !checked && el("span", { class: "muted small" }, ` If not, a double die stands in: ${stand_in}.`);
      return tick(el("span", null, `We have the ${label}.`, note), checked, () => change(choices, { owned }));
    });
  return rows.length > 0 && el("fieldset", { key: "owned" }, el("legend", null, "Dice"), rows);
}

/**
 * @param {HouseRule} rule
 * @param {Choices} choices
 */
function houseRule({ id, label, choices: values, recommended, preselected }, { options }) {
  if (!values.length) {
    const advice = recommended && preselected === true && el("span", { class: "chip" }, "recommended");
    return tick(el("span", null, label, " ", advice), options[id] === true, () =>
      change(options, { [id]: !options[id] }),
    );
  }
  const entries = values.map(({ value, label }, place) => [
    String(place),
    recommended && value === preselected ? `${label} (recommended)` : label,
  ]);
  const value = String(values.findIndex((choice) => choice.value === options[id]));
  /** @param {Event} event */
  const onchange = (event) => change(options, { [id]: values[Number(typed(event))].value });
  return labelled(label, select({ value, onchange }, entries));
}

/** @param {Choices} choices */
function ownDice(choices) {
  const rows = choices.seats.map((seat, place) => {
    const field = {
      value: seat.dice,
      placeholder: "shared",
      oninput: (/** @type {Event} */ event) => change(seat, { dice: typed(event) }),
    };
    return el(
      "label",
      { class: "row" },
      el("span", { class: "grow" }, `Dice of ${nameOf(seat, place, choices)}`),
      el("input", field),
    );
  });
  const note =
    "Dice are shared unless you give a player a colour, such as red, or the name of a sensor die. Part several with commas.";
  const count = choices.seats.filter((seat) => seat.dice.trim()).length;
  return el(
    "details",
    { key: "own dice" },
    el("summary", null, "Players' own dice", count > 0 && ` (${count})`),
    el("div", { class: "seat-rows" }, el("p", { class: "muted small" }, note), rows),
  );
}
