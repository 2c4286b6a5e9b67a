/** Who plays: renaming, leaving, coming back and joining late. */

import { openDialog } from "../dialog.js";
import { el, typed } from "../dom.js";
import { seatMark } from "../view/seats.js";
import { act } from "./act.js";
import { currentScreen } from "./session.js";

/** @import { Play, Player } from "../types.js" */
/** @typedef {[label: string, action: (name: string) => Promise<boolean>]} Way */

export const LONGEST_NAME = 40;

/** @param {Play} play */
export function drawSeats(play) {
  const rows = play.players.map((player, seat) =>
    el(
      "li",
      { key: seat, class: "row", "aria-label": player.name },
      seatMark(seat),
      el(
        "span",
        { class: "grow" },
        el("b", { dir: "auto" }, player.name),
        " ",
        el("span", { class: "muted small" }, whereabouts(player)),
      ),
      player.phone && el("button", { onclick: () => act("release", { seat }) }, "Free the seat"),
      el("button", { onclick: () => openRenaming(player) }, "Rename"),
      !play.result && comingAndGoing(player),
    ),
  );
  return [
    el("ul", { class: "stack plain small" }, rows),
    !play.result && el("div", { class: "row small" }, el("button", { onclick: () => openJoining() }, "Add a player")),
  ];
}

/** @param {Player} player */
function whereabouts({ bot, was_a_person, sits_out, phone }) {
  if (sits_out) return "sits out";
  if (bot) return was_a_person ? "a bot plays meanwhile" : "a bot";
  return phone ? `phone ${phone}` : "at this screen";
}

/** @param {Player} player */
function comingAndGoing(player) {
  if (!player.bot && !player.sits_out) return el("button", { onclick: () => openLeaving(player) }, "Leave");
  if (player.bot && !player.was_a_person) return el("button", { onclick: () => openJoining(player) }, "Take over");
  return el("button", { onclick: () => act("return", { player: player.name }) }, "Come back");
}

/**
 * What a phone's menu offers its own player.
 * @param {Play} play
 * @param {Player} player
 * @returns {[label: string, action: () => unknown][]}
 */
export function ownSeatEntries(play, player) {
  /** @type {[string, () => unknown]} */
  const moving =
    player.bot || player.sits_out
      ? ["Come back to the game", () => act("return", { player: player.name })]
      : ["Step out of the game", () => openLeaving(player)];
  return [["Change my name", () => openRenaming(player)], ...(play.result ? [] : [moving])];
}

/** @param {Player} player */
function openRenaming({ name: player }) {
  askName(`Rename ${player}`, player, () => ({
    ways: [["Rename", (name) => act("rename", { player, name })]],
    note: "The new name also goes on this game's earlier moves and rolls.",
  }));
}

/** @param {Player} [insteadOf] */
function openJoining(insteadOf) {
  askName(insteadOf ? `Take over from ${insteadOf.name}` : "Add a player", "", (play) => {
    const bots = play.players.filter(({ bot, was_a_person }) => bot && !was_a_person);
    const absent = play.players.filter((player) => (player.bot || player.sits_out) && !bots.includes(player));
    const free = insteadOf ? [insteadOf] : [...bots, ...absent];
    /** @type {Way[]} */
    const ways = free.map(({ name: instead_of }) => [
      `Take over from ${instead_of}`,
      (name) => act("join", { name, instead_of }),
    ]);
    const takingOver = free.length ? "Whoever takes over a seat gets its score and its things." : "";
    if (insteadOf) return { ways, note: takingOver };
    if (play.no_new_seat) {
      return { ways, note: `${play.no_new_seat} ${takingOver || "If somebody leaves, their seat can be taken over."}` };
    }
    return {
      ways: [["Join in a new seat", (name) => act("join", { name })], ...ways],
      note: `A new seat comes after ${play.players.at(-1)?.name}'s. ${takingOver}`,
    };
  });
}

/**
 * Enter goes the first way. With no way at all, only the note is shown.
 * @param {string} title
 * @param {string} initial
 * @param {(play: Play) => { ways: Way[], note: string }} offered
 */
function askName(title, initial, offered) {
  let value = initial;
  let isSending = false;
  /** @param {Event} event */
  const oninput = (event) => {
    value = typed(event);
  };
  const field = { oninput, required: true, maxlength: LONGEST_NAME, autocomplete: "off", dir: "auto" };
  openDialog(title, (close) => {
    const { play } = currentScreen();
    if (!play) return null;
    const { ways, note } = offered(play);
    /** @param {SubmitEvent} event */
    const onsubmit = async (event) => {
      event.preventDefault();
      if (isSending) return;
      isSending = true;
      const [, action] = ways[Number(event.submitter?.dataset.way ?? 0)];
      if (await action(value)) close();
      isSending = false;
    };
    const buttons = ways.map(([label], way) =>
      el("button", { key: label, "data-way": way, class: way === 0 && "primary" }, label),
    );
    return el(
      "form",
      { class: "stack", onsubmit },
      ways.length > 0 && el("label", { class: "stack" }, "Name", el("input", { ...field, value })),
      el("p", null, note),
      el("div", { class: "row" }, buttons),
    );
  });
  /** @type {HTMLInputElement | null} */
  const input = document.querySelector("dialog:last-of-type input");
  input?.focus();
  input?.select();
}

/** @param {Player} leaver */
function openLeaving({ name: player }) {
  openDialog(`${player} leaves`, (close) => {
    const { play } = currentScreen();
    if (!play) return null;
    /** @param {string} label @param {boolean} sit_out */
    const way = (label, sit_out) =>
      el("button", { onclick: async () => (await act("leave", { player, sit_out })) && close() }, label);
    if (play.dice_only && play.no_sitting_out) return el("p", null, play.no_sitting_out);
    const isLast = play.players.every(({ name, bot, sits_out }) => name === player || bot || sits_out);
    const outlook = isLast
      ? "Only bots would be left, and they would play the game to its end. For a break, just let it wait."
      : `${player} can come back at any time, to the same seat.`;
    return [
      el("p", null, outlook),
      el(
        "div",
        { class: "choices" },
        !play.dice_only && way("A bot plays meanwhile", false),
        !play.no_sitting_out && way("Sit out, and miss the turns", true),
      ),
    ];
  });
}
