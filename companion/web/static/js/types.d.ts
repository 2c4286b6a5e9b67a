/** What the server sends. The shapes of a view are made from the engine's own, by `npm run types`. */

import type { components } from "./api-types.js";

export type Space = components["schemas"]["Space"];
export type Link = components["schemas"]["Link"];
export type Token = components["schemas"]["Token"];
export type Board = components["schemas"]["Board"];
export type Fact = components["schemas"]["Fact"];
export type Card = components["schemas"]["Card"];
export type Panel = components["schemas"]["Panel"];
export type View = components["schemas"]["View"];
export type Score = components["schemas"]["Score"];
export type Row = components["schemas"]["Row"];
export type Sheet = components["schemas"]["Sheet"];
export type Hint = components["schemas"]["Hint"];
export type Result = components["schemas"]["Result"];
export type KeyedAnswer = components["schemas"]["KeyedAnswer"];
type Amount = components["schemas"]["Amount"];

export interface Die {
  kind: string;
  outer: number | string | null;
  inner: number[];
  bearings?: string[];
  colour?: string;
  die_id?: string;
  set_by_hand?: boolean;
  sure?: boolean;
  runners_up?: Die[];
  doubt?: string;
}

export type Point = [number, number];

/** How often each sum came up, from the lowest that these dice can show. */
export interface Sums {
  dice: string;
  throws: number;
  lowest: number;
  counts: number[];
  expected: number[];
}

/** A space, token or card that can be tapped now. */
export interface Spot {
  label: string;
  /** Set where a tap toggles it. */
  picked?: boolean;
  /** A few letters shown on it: a cost, an amount or a place in an order. */
  tag?: string;
  /** What a tap does, shown where there is room for it. */
  hint?: string;
}

/** What a drawing needs besides its data. */
export interface Look {
  game: string;
  names: string[];
  spots: Map<string, Spot>;
}

export interface Option {
  value: unknown;
  label: string;
  spot: string | null;
  icon: string | null;
  badge: string;
  tucked_away?: boolean;
  chips?: (Chip & { seat: number | null; title: string | null })[];
}

export interface Chip {
  label: string;
  answers: Record<string, unknown>;
  icons?: string[];
}

export interface ChipRow {
  title: string;
  chips: Chip[];
  icon: string | null;
  tallies?: boolean;
}

export interface Part extends Amount {
  spot: string | null;
  icon: string | null;
}

export interface Throwing {
  text: string;
  kinds: string[];
  others: string[];
  wanted: string;
  thrown: Die[];
  outer: number | null;
  shake: boolean;
  /** For a hand: the most dice that the throw can have. */
  at_once?: number;
  /** For a hand: fewer are a whole throw too, and the rest are kept. */
  any_number?: boolean;
}

export interface Hand {
  kind: string;
  dice: { place: number; face: number; keep: boolean; guessed: boolean }[];
  aside: number[][];
  may_keep: boolean;
  throws_left: number | null;
  guess: string | null;
}

interface Asked {
  seat: number | null;
  ask: string;
  /** The same after a change of answer. */
  round: string;
  mine: boolean;
  secret: boolean;
  text: string;
  /** Only its answer is secret, so it needs no curtain. */
  blind?: boolean;
  /** It and the questions that follow it, where one screen asks them all. */
  ahead?: Upcoming[];
  chips?: ChipRow[];
  has_hint?: boolean;
  /** Those of the guided round that fit it. */
  steps?: { id: number; text: string; suggests: string | number | null }[];
  /** Takes the answer, where the question is asked again for an edit or ends a screen of several. */
  submit?: (choice: unknown, following?: KeyedAnswer[]) => Promise<boolean>;
}

export interface RollPrompt extends Asked, Throwing {
  type: "roll";
}

export interface PickOne extends Asked {
  type: "pick_one";
  options: Option[];
  roll: Throwing | null;
  hand?: Hand;
}

export interface PickSeveral extends Asked {
  type: "pick_several" | "order";
  options: Option[];
  least: number;
  most: number;
  suggested: unknown[] | null;
  /** In an order: where the first one goes, the second, and so on. */
  places?: string[];
}

export interface Split extends Asked {
  type: "split";
  parts: Part[];
  least: number;
  most: number;
  suggested: Record<string, number> | null;
}

export interface TextPrompt extends Asked {
  type: "text";
  lines: number | null;
  seconds: number | null;
  examples: string[];
  longest: number;
}

/** With no `answer` to start from, it is the last on its screen. */
export type Upcoming = (PickOne | PickSeveral | Split) & {
  name: string;
  key: string;
  answer: unknown;
  chips: ChipRow[];
  objection: string | null;
};

export type Question = RollPrompt | PickOne | PickSeveral | Split | TextPrompt;
export type Prompt = Question | { type: "hidden"; seat: number; ask: null; mine: false; secret: true };

export interface Line {
  id: number;
  text: string;
  then: string | null;
  picture?: import("./view/picture.js").Picture;
  spoken: boolean;
  trigger: string | null;
  roll: string | null;
  /** How many inputs the game had taken when it said this. */
  position: number | null;
  private: boolean;
  struck: boolean;
}

/** A fact entered at a dice-only table. Its lines have the positions from `first` to `last`. */
export interface Entered {
  id: number;
  words: string;
  answers: { id: number; question: string; answer: string }[];
  /** A box of the score sheet, which can be moved but not removed. */
  is_box?: boolean;
  first: number;
  last: number;
}

export interface Roll {
  id: string;
  dice: Die[];
  text: string;
  reading: Die[] | null;
  source: string;
  at: string;
  player: string | null;
  simulated: boolean;
  crops: boolean[];
  /** What a person is asked about each die. */
  asks: ("confirm" | "faces" | "kind" | "kept" | null)[];
  status: "applied" | "logged" | "unsure" | "surplus" | "stray" | "late" | "undone" | "dismissed" | "voided";
  why: string | null;
  hidden: boolean;
  usable: boolean;
}

export interface Source {
  name: string;
  kind: string;
  status: "online" | "connecting" | "error" | "offline";
  message: string | null;
  battery: number | null;
  waiting: number | null;
  /** Its throws are kept from the game, since the camera's set-up page is open. */
  testing: boolean;
  dice: { id: string | null; name: string | null; link: string | null; battery: number | null; low: boolean | null }[];
}

export interface Player {
  name: string;
  bot: boolean;
  easy: boolean;
  /** The bot stands in for someone who left. */
  was_a_person: boolean;
  sits_out: boolean;
  phone: null | "here" | "away";
  mine: boolean;
  score: Score;
  awaited: boolean;
  answered: boolean;
  /** In secret, so that the answer stands. */
  has_rolled: boolean;
  own_dice: boolean;
}

export interface MiniGame {
  title: string;
  colour: string;
  sound: string;
  entrance?: boolean;
}

export interface Play {
  id: number;
  game: string;
  title: string;
  dice_only: boolean;
  guided: boolean;
  active: number | null;
  view: View;
  sheet: Row[];
  players: Player[];
  /** Why a latecomer cannot have a new seat, and why nobody can sit out. */
  no_new_seat: string | null;
  no_sitting_out: string | null;
  stage: null | (MiniGame & { id: string; scene: View | null });
  together: string | null;
  agreement: string | null;
  can_undo: boolean;
  /** An entry from the menu is half made. */
  can_cancel: boolean;
  can_redo: boolean;
  result: Result | null;
  has_secrets: boolean;
  /** Whose the next throw of the shared dice is, where several are asked at once. */
  thrower: number | null;
  own_answers: { question: string; answer: string; dice: Die[] }[];
  prompts: Prompt[];
}

export interface Screen {
  table: string;
  demo: boolean;
  role: "host" | "guest";
  seat: number | null;
  version: string;
  announce: Line[];
  /** The new rolls and calls, as they are to be spoken. */
  speech: { text: string; kind: "roll" | "call" | "trigger"; language: string }[];
  history: Line[];
  /** The id of the line that tells of the last change to the past. */
  revised: number;
  rolls: Roll[];
  offers: Roll[];
  sources: Source[];
  trouble: string | null;
  play: Play | null;
  /** The one person among bots, who needs no curtain. */
  lone: number | null;
  /** The seats that were told something as the curtain closed. */
  unread: number[];
  /** While a seat looks behind the curtain: what to show instead once it closes. */
  covered: Partial<Screen> | null;
}

export interface HouseRule {
  id: string;
  label: string;
  preselected: boolean | number | string;
  recommended: boolean;
  choices: { value: boolean | number | string; label: string }[];
  full_game_only: boolean;
}

export interface Game {
  id: string;
  title: string;
  blurb: string;
  language: string;
  /** Its words in that language, with … wherever something is filled in. */
  phrases: string[];
  colour: string;
  players: [number, number];
  minutes: [number, number];
  age: number | null;
  difficulty: "easy" | "medium" | "hard" | null;
  /** It has a guided round. */
  has_steps: boolean;
  dice: { kind: string; label: string; count: number; stand_in: string | null }[];
  full: boolean;
  dice_only: boolean;
  house_rules: HouseRule[];
  minigames: Record<string, MiniGame>;
  /** Where it stands on the shelf. Only the shelf's own list has these. */
  group: "own" | "well-known" | "double-dice" | "helpers";
  place: number;
  /** Why a newcomer should begin with it. */
  start_here: string | null;
}

export interface PlaySummary {
  id: number;
  table: string;
  game: string;
  title: string;
  players: string[];
  dice_only: boolean;
  started: string;
  updated: string;
  result: Result | null;
  scores: Score[];
  open: boolean;
  discarded: boolean;
}

export interface PlayRecord extends PlaySummary {
  chart: { turn: number; totals: (number | null)[] }[];
  history: Line[];
  sheet: Row[];
  bgstats: string | null;
}
