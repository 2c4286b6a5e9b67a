/** How the table stands, in sentences, for someone who asks to hear it. */

import { counted } from "../dom.js";
import { piecesInWords } from "../view/board.js";
import { throwing } from "./keypad.js";
import { ownQuestion } from "./prompt.js";
import { lastSpoken } from "./voice.js";

/** @import { Board, Fact, Panel, Play, Screen, Space, View } from "../types.js" */
/** @typedef {import("../reader.js").Words & { secret?: boolean }} Sentence A secret one is never spoken aloud. */

const MOST_OPTIONS = 8;

/**
 * @param {(string | false | null | undefined)[]} texts
 * @returns {Sentence[]}
 */
function sentences(texts, secret = false) {
  // A voice takes 5/2 for a fraction or a date.
  const spoken = texts.flatMap((text) => (text ? text.replace(/(^|\s)(\d+)\/(\d+)(?![\d/])/g, "$1$2 over $3") : []));
  return spoken.map((text) => ({ text: /[.!?]$/.test(text) ? text : `${text}.`, secret }));
}

/** @param {Screen} screen */
export function lastCall({ history, revised }) {
  if (lastSpoken().length) return lastSpoken();
  const line = history.findLast(({ id, spoken, struck }) => id === revised || (spoken && !struck));
  return sentences([line?.text ?? "Nothing has been called yet", line?.then]);
}

/** @param {Play} play */
export function scores({ players }) {
  const ranked = [...players].sort((one, other) => (other.score.total ?? 0) - (one.score.total ?? 0));
  return sentences(ranked.map(({ name, score }) => `${name}: ${score.total ?? "not known"}`));
}

/** @param {Fact} fact */
function factInWords({ label, value }) {
  return `${label} ${value}`.trim();
}

/**
 * @param {Panel} panel
 * @param {string[]} names
 */
function panelInWords({ title, seat, cards, facts, private: isSecret }, names) {
  const things = [...facts.map(factInWords), ...cards.map(({ title, badge }) => `${title} ${badge}`.trim())];
  const heading = [seat !== null && names[seat], title].filter(Boolean).join(", ");
  return sentences([things.length > 0 && [heading, things.join(", ")].filter(Boolean).join(": ")], isSecret);
}

/**
 * Where a landmark lies, such as "in the north-east". Other spaces are named by their landmarks.
 * @param {Space} space
 * @param {Board} board
 */
function quarterOf(space, { spaces }) {
  /**
   * @param {"x" | "y"} axis
   * @param {string[]} ends
   */
  const third = (axis, [near, far]) => {
    const [least, most] = [Math.min, Math.max].map((end) => end(...spaces.map((each) => each[axis])));
    const share = (space[axis] - least) / (most - least);
    return share < 1 / 3 ? near : share > 2 / 3 ? far : "";
  };
  const quarter = [third("y", ["north", "south"]), third("x", ["west", "east"])].filter(Boolean).join("-");
  return /\p{L}/u.test(space.label) && `in the ${quarter || "middle"}`;
}

/**
 * @param {View} view
 * @param {string[]} names
 */
function viewInWords({ headline, board, panels }, names) {
  // The rest is open water or bare track.
  const sights = board?.spaces.filter(({ label, icon, badge, shape }) => shape !== "point" && (label || icon || badge));
  return [
    ...sentences([headline, ...(board ? piecesInWords(board) : [])]),
    ...panels.flatMap((panel) => panelInWords(panel, names)),
    ...sentences(
      sights?.map((space) => [space.name, board && quarterOf(space, board)].filter(Boolean).join(", ")) ?? [],
    ),
  ];
}

/**
 * The mini-game if one is on, then the pieces, what each player holds, and the places.
 * @param {Play} play
 * @param {Screen} screen
 */
export function board(play, { covered }) {
  const names = play.players.map(({ name }) => name);
  /** @param {Play} seen */
  const told = ({ stage, view }) => [stage?.scene, view].flatMap((each) => (each ? viewInWords(each, names) : []));
  // Behind the curtain, a sentence that the table at large would not be told is a secret.
  const known = covered?.play && new Set(told(covered.play).map(({ text }) => text));
  const all = told(play).map((each) => (known && !known.has(each.text) ? { ...each, secret: true } : each));
  return all.length ? all : sentences(["This game has no board on the screen"]);
}

/**
 * @param {Play} play
 * @param {Screen} screen
 */
export function whatNow(play, screen) {
  if (play.result) return sentences(["The game is over"]);
  const names = play.prompts.flatMap(({ seat }) => (seat === null ? [] : [play.players[seat].name])).join(", ");
  const question = ownQuestion(screen, play);
  const asked = question ?? play.prompts.find((prompt) => prompt.type !== "hidden");
  const options = question && "options" in question ? question.options : [];
  const labels = [
    ...new Set(options.filter((each) => !each.tucked_away || each.chips?.length).map(({ label }) => label)),
  ];
  const dice = throwing(question);
  const rest = labels.length > MOST_OPTIONS ? `, and ${counted(labels.length - MOST_OPTIONS, "other")}` : "";
  return [
    ...sentences([`Waiting for ${names || "the table"}`, play.together]),
    ...sentences([asked?.text, dice && `Dice: ${dice.wanted.replaceAll(" ×", "")}`], asked?.secret),
    // A seat's own options may give its hand away.
    ...sentences(
      [labels.length > 0 && `Choices: ${labels.slice(0, MOST_OPTIONS).join(", ")}${rest}`],
      screen.seat !== null,
    ),
  ];
}
