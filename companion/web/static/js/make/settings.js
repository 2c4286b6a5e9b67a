/** The settings of a game file, as the form offers them. docs/own-games.md describes each. */

import { KINDS } from "../kinds.js";

/**
 * @typedef {{ label: string, hint?: string, choices?: Record<string, string>, suggestions?: string[], first?: string,
 *   shape?: "wide" | "paragraphs" | "colour" }} Setting `first` is the value with which it is added.
 * @typedef {Record<string, Setting>} Settings
 */

const NUMBERED_KINDS = Object.keys(KINDS).filter((kind) => KINDS[kind].outer_faces.includes(1));
const AMOUNTS = ["sum", "outer", "inner", "highest", "lowest", "percentile", "-sum"];
const SOUNDS = ["chime", "fanfare", "horn", "drum", "clash", "shout", "splash", "sonar", "storm", "doom"];
const YES_OR_NO = { true: "Yes", false: "No" };

/** @type {Settings} */
export const GAME = {
  title: { label: "Title" },
  dice: { label: "Dice", suggestions: [...NUMBERED_KINDS, "2d6", "any"] },
  players: { label: "Players", hint: "1-12" },
  turn: { label: "A turn lasts", choices: { "": "One roll", "until passed": "Until the player passes" } },
  start_score: { label: "Starting score", hint: "0" },
  colour: { label: "Colour", shape: "colour" },
  blurb: { label: "One line for the shelf", shape: "wide" },
  rules: { label: "How to play", shape: "paragraphs" },
};

/** @type {Settings} */
export const CALL = {
  title: { label: "Name" },
  sound: {
    label: "Sound",
    choices: Object.fromEntries(SOUNDS.map((sound) => [sound === "chime" ? "" : sound, sound])),
  },
  say: { label: "Announce", shape: "wide", hint: "{player} rolled {dice}! Also {sum}, {score}, {pot}" },
};

/** @type {Settings} */
export const CONDITIONS = {
  sum: { label: "The sum is", hint: "7, or 2-6, or 10+", first: "7" },
  faces: { label: "The dice show", hint: "3/4, or 1/2 | 2/1" },
  match: { label: "All faces match", choices: YES_OR_NO, first: "true" },
  inner_above_outer: { label: "Inner is above outer", choices: YES_OR_NO, first: "true" },
  outer: { label: "The outer die is", first: "6" },
  inner: { label: "The inner die is", first: "6" },
  any: { label: "Some face is", first: "1" },
  all: { label: "Every face is", first: "4+" },
  highest: { label: "The highest face is", first: "6" },
  lowest: { label: "The lowest face is", first: "1" },
  of_a_kind: { label: "Faces alike, at least", first: "2" },
  percentile: { label: "The percentile is", first: "1-10" },
  streak: { label: "Rolls in a row", first: "3" },
  nth: { label: "The roll's number is", first: "10" },
  every: { label: "Every nth roll", first: "5" },
};

/** @type {Settings} */
export const EFFECTS = {
  score: { label: "Add to the score", suggestions: AMOUNTS, first: "1" },
  to: {
    label: "Whose score",
    choices: { roller: "The roller's", others: "The others'", everyone: "Everyone's" },
    first: "others",
  },
  pot: { label: "Add to the pot", suggestions: AMOUNTS, first: "sum" },
  lose: { label: "Lose", choices: { pot: "The pot", score: "The whole score" }, first: "pot" },
  turn: { label: "The turn", choices: { end: "Ends", again: "Goes on: roll again" }, first: "again" },
  finish: { label: "The game ends", choices: { win: "The roller wins", end: "The scores decide" }, first: "win" },
};

/** @type {Settings} */
export const END = {
  score: { label: "When a score reaches" },
  rounds: { label: "After this many rounds" },
  rolls: { label: "After this many rolls" },
  winner: { label: "The winner has", choices: { "": "The highest score", lowest: "The lowest score" } },
};
