/** The settings of a game file, as the form offers them. docs/own-games.md and docs/game-files.md describe each. */

import { KINDS } from "../kinds.js";
import { DIFFICULTIES } from "../shelf/about.js";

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
const GAME = {
  title: { label: "Title" },
  dice: { label: "Dice", suggestions: [...NUMBERED_KINDS, "2d6", "any"] },
  players: { label: "Players", hint: "1-12" },
  age: { label: "From the age of", hint: "8" },
  difficulty: { label: "Difficulty", choices: { "": "Not given", ...DIFFICULTIES } },
  turn: { label: "A turn lasts", choices: { "": "One roll", "until passed": "Until the player passes" } },
  start_score: { label: "Starting score", hint: "0" },
  colour: { label: "Colour", shape: "colour" },
  language: { label: "Language", hint: "en", suggestions: ["de", "es", "fr", "it", "nl", "pt-BR"] },
  blurb: { label: "One line for the shelf", shape: "wide" },
  rules: { label: "How to play", shape: "paragraphs" },
};

/** @type {Settings} */
const CALL = {
  title: { label: "Name" },
  sound: {
    label: "Sound",
    choices: Object.fromEntries(SOUNDS.map((sound) => [sound === "chime" ? "" : sound, sound])),
  },
  say: { label: "Announce", shape: "wide", hint: "{player} rolled {dice}! Also {sum}, {score}, {pot}" },
};

/** @type {Settings} */
const CONDITIONS = {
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
const EFFECTS = {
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
const END = {
  score: { label: "When a score reaches" },
  rounds: { label: "After this many rounds" },
  rolls: { label: "After this many rolls" },
  winner: { label: "The winner has", choices: { "": "The highest score", lowest: "The lowest score" } },
};

/**
 * @typedef {{ legend: string, legendIfNone?: string, adding: string, settings: Settings }} Optional
 * @typedef {{ noun: string, first: Record<string, string>, always: Settings, optional: Optional[] }} Repeated
 *   a table of which a file may have several
 * @typedef {{ game: Settings, more?: Optional, end: Settings, lists: Record<string, Repeated> }} Format
 */

/** @type {Settings} */
const STEP_EFFECTS = {
  points: { label: "Add to the score", hint: "sum, or 25 if alike == 3 else 0", first: "sum", shape: "wide" },
  do: { label: "Change counters", hint: "pot += sum; point = 0", shape: "wide" },
  to: {
    label: "Whose score and counters",
    choices: {
      player: "The player's",
      others: "The others'",
      everyone: "Everyone's",
      left: "The next player's",
      right: "The previous player's",
    },
    first: "others",
  },
  // biome-ignore lint/suspicious/noThenProperty: a setting of the file, and no function
  then: {
    label: "Next",
    choices: {
      "end turn": "The turn ends",
      "throw again": "The player throws afresh",
      out: "The player is out",
      win: "The player wins",
      "end game": "The game ends: scores decide",
    },
    first: "end turn",
  },
};

/** @type {Settings} */
const STEP_EXTRAS = {
  id: { label: "Id", hint: "full-house" },
  once: { label: "Only once for each player", choices: YES_OR_NO, first: "true" },
  group: { label: "Group on the sheet", first: "upper" },
  note: { label: "How it scores, in words", shape: "wide" },
  sound: { label: "Sound", choices: Object.fromEntries(SOUNDS.map((sound) => [sound, sound])), first: "fanfare" },
  colour: { label: "Colour", shape: "colour", first: "#3b5b92" },
};

/** @type {Settings} */
const STEP = {
  title: { label: "Name" },
  at: { label: "At" },
  when: { label: "Only when", hint: "sum in [7, 11], or count(dice, 6) >= 2", shape: "wide" },
  say: { label: "Announce", hint: "{player} rolled {dice}, and has {score}.", shape: "wide" },
};

/**
 * @param {string} noun
 * @param {Record<string, string>} first
 * @param {Record<string, string>} moments
 * @param {Settings} extras
 * @returns {Repeated}
 */
function step(noun, first, moments, extras) {
  const optional = [
    { legend: "Then", adding: "Add an effect", settings: STEP_EFFECTS },
    { legend: "Also", adding: "Add a setting", settings: { ...extras, ...STEP_EXTRAS } },
  ];
  return { noun, first, always: { ...STEP, at: { label: "Moment", choices: moments } }, optional };
}

/** @type {Record<string, Format>} */
export const FORMATS = {
  1: {
    game: GAME,
    end: END,
    lists: {
      trigger: {
        noun: "trigger",
        first: { say: "{player} rolled {dice}!" },
        always: CALL,
        optional: [
          {
            legend: "When all of these hold",
            legendIfNone: "On every roll",
            adding: "Add a condition",
            settings: CONDITIONS,
          },
          { legend: "Then", adding: "Add an effect", settings: EFFECTS },
        ],
      },
    },
  },
  2: {
    game: {
      title: GAME.title,
      dice: { label: "Dice", suggestions: [...NUMBERED_KINDS, "2d6", "5d6"] },
      throws: { label: "Throws in a turn", hint: "1, or 3 with a hand", suggestions: ["1", "3", "any"] },
      keep: { label: "Dice may be kept", choices: { "": "No", true: "Yes: a hand of dice" } },
      players: GAME.players,
      colour: GAME.colour,
      language: GAME.language,
      blurb: GAME.blurb,
      rules: GAME.rules,
    },
    more: {
      legend: "Also",
      adding: "Add a setting",
      settings: {
        dice_thrown: { label: "How many dice are thrown", hint: "3 - thrown" },
        points_by_hand: { label: "Points may be entered by hand", choices: YES_OR_NO, first: "true" },
        aim: { label: "Bots also play for", hint: "result" },
        hide: { label: "Counters not shown", hint: "one, another" },
        age: { ...GAME.age, first: "8" },
        difficulty: { ...GAME.difficulty, first: "easy" },
        minutes: { label: "Minutes it takes", first: "10-20" },
        cover: {
          label: "Cover",
          choices: { sheet: "A score sheet", straight: "A straight", box: "A box of tiles", pig: "A pig" },
          first: "sheet",
        },
      },
    },
    end: {
      score: END.score,
      play_on: {
        label: "Once it is reached",
        choices: { "": "The game ends", round: "The round is played out", "one turn each": "The others have a turn" },
      },
      rounds: END.rounds,
      winner: END.winner,
    },
    lists: {
      house_rule: {
        noun: "house rule",
        first: { id: "goal", title: "Play to", values: "100 | 50" },
        always: {
          id: { label: "Name in expressions" },
          title: { label: "Shown at set-up" },
          default: { label: "Usual value", hint: "the first, or false" },
          values: { label: "Values", hint: "100 | 50, or none for a switch", shape: "wide" },
        },
        optional: [],
      },
      choice: step(
        "choice",
        { points: "sum" },
        { "": "After a throw", "before throw": "Before the throw", "any time": "Before or after" },
        { each: { label: "One choice for each of", hint: "dice, or ways(tiles, sum)", shape: "wide" } },
      ),
      trigger: step(
        "trigger",
        { say: "{player} rolled {dice}!" },
        {
          "": "After a throw",
          choice: "After a choice",
          "turn start": "As a turn starts",
          "turn end": "As a turn ends",
          "round start": "As a round starts",
          "round end": "As a round ends",
        },
        {
          odds: {
            label: "Show its odds",
            choices: { throw: "For the next throw", turn: "For the turn" },
            first: "turn",
          },
        },
      ),
    },
  },
};

/** @type {Settings} */
export const COUNTER = {
  owner: {
    label: "Kind",
    choices: {
      player: "Each player's counter",
      turn: "The turn's counter",
      table: "The table's counter",
      formulas: "A formula",
    },
  },
  name: { label: "Name", hint: "pot" },
  value: { label: "Starts as, or stands for", hint: "0, or [1, 2, 3]" },
};
