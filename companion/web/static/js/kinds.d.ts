/** The server writes kinds.js from drivers/dice.py, which describes each field. */

export interface Kind {
  label: string;
  outer_faces: (number | string | null)[];
  inner_dice: number;
  inner_sides: number;
}

export const KINDS: Record<string, Kind>;
export const BEARINGS: string[];
