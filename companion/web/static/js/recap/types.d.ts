import type { Die } from "../types.js";

export interface ChartPoint {
  after: number;
  totals: (number | null)[];
  leader: number | null;
}

export interface Recap {
  lowest_wins: boolean;
  lead: { unit: "turn" | "score"; points: ChartPoint[]; changes: number; text: string };
  throws: number;
  luck: {
    title: string;
    seats: number[];
    text: string;
    shares: { seat: number; count: number; percent: number }[];
  } | null;
  rarest: { seat: number | null; dice: Die[]; chance: number; text: string } | null;
  minigames: { id: string; title: string; colour: string | null; times: number }[];
  colour: string | null;
  is_settling: boolean;
}

interface Tally {
  name: string;
  bot: boolean;
  played: number;
  won: number;
  shared: number;
  alone: number;
}

export interface StandingPlayer extends Tally {
  unfinished: number;
  streak: number;
  longest_streak: number;
  evenings: number;
  last_played: string;
}

export interface GameRecords {
  game: string;
  title: string;
  lowest_wins: boolean;
  played: number;
  players: (Tally & { best: { score: number; play: number; at: string } | null })[];
}

export interface Standings {
  players: StandingPlayer[];
  games: GameRecords[];
}
