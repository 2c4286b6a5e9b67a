/** What the server says about the sensor dice, kept fresh, and the way to change it. */

import { causeOf, get, pause, post } from "../api.js";
import { toast } from "../toast.js";

/**
 * @typedef {object} SensorDie
 * @property {string} id
 * @property {string} name
 * @property {string} maker
 * @property {"ble" | "serial" | "webhook"} via
 * @property {string} kind
 * @property {string | null} player
 * @property {string | null} inner on the outer die of a pair, the id of the inner one
 * @property {"connected" | "connecting" | "adverts" | "waiting" | "away"} link
 * @property {number | null} battery
 * @property {boolean} charging
 * @property {boolean} low
 * @property {string[]} commands
 * @property {number | null} face
 *
 * @typedef {object} Sensors
 * @property {string} table
 * @property {SensorDie[]} dice
 * @property {string[]} messages
 * @property {{ searching: boolean, trouble: string | null, nearby: { id: string, name: string }[], unusable: string[] }} bluetooth
 * @property {{ active: boolean, prompt: string } | null} pairing
 * @property {{ port: string, trouble: string | null }[]} boards
 */

const POLL_MS = 500;

/** @type {(state: Sensors | null, problem: string | null) => void} */
let show = () => {};
let asked = 0;
let shown = 0;

async function refresh() {
  const turn = ++asked;
  /** @type {[Sensors | null, string | null]} */
  const [state, problem] = await get("/api/sensors").then(
    (answer) => [answer, null],
    (error) => [null, causeOf(error)],
  );
  // Answers can overtake each other.
  if (turn < shown) return;
  shown = turn;
  show(state, problem);
}

/** @param {typeof show} draw */
export async function watch(draw) {
  show = draw;
  for (;;) {
    if (!document.hidden) await refresh();
    await pause(POLL_MS);
  }
}

/**
 * @param {string} action
 * @param {Record<string, unknown>} [details]
 * @returns {Promise<boolean>} whether it was done. If not, the cause has been shown.
 */
export async function act(action, details) {
  try {
    await post(`/api/sensors/${action}`, details);
  } catch (error) {
    toast(causeOf(error));
    return false;
  }
  await refresh();
  return true;
}
