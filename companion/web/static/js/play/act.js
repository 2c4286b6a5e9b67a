/** Sends what a person did. A tap keeps its id through retries, so the server takes it once. */

import { ApiError, causeOf, link, pause, post, uniqueId } from "../api.js";
import { acceptsLoss } from "../dialog.js";
import { toast } from "../toast.js";
import { currentScreen, session } from "./session.js";

/** @typedef {import("../api-types.js").components["schemas"]} Schemas */
/** @typedef {Schemas["Command"]} Command */
/**
 * What the command with this verb takes.
 * @template Verb
 * @template [Each=Command]
 * @typedef {Each extends { do: infer Its } ? (Verb extends Its ? Omit<Each, "do"> : never) : never} Fields
 */

const RETRY_MS = [300, 1000, 2000];
const ANSWER_WITHIN_MS = 8000;
const SLOW_AFTER_MS = 500;
const LONGEST_WAIT_MS = RETRY_MS.reduce((sum, wait) => sum + wait + ANSWER_WITHIN_MS, ANSWER_WITHIN_MS);
const DOUBLE_TAP = { ms: 350, pixels: 24 };

/** @type {MouseEvent | undefined} */
let latestTap;
/** @type {MouseEvent | undefined} */
let tapThatActed;

// The second half of a double tap would land on the next question, which may be the next player's.
addEventListener(
  "click",
  (tap) => {
    const isRepeat =
      tapThatActed &&
      tap.detail > 0 &&
      tap.timeStamp - tapThatActed.timeStamp < DOUBLE_TAP.ms &&
      Math.hypot(tap.clientX - tapThatActed.clientX, tap.clientY - tapThatActed.clientY) < DOUBLE_TAP.pixels;
    latestTap = tap;
    if (!isRepeat) return;
    tap.stopPropagation();
    tap.preventDefault();
  },
  { capture: true },
);

/** For a tap that puts other buttons under the finger: its second half, if it is a double one, is dropped. */
export function spendTap() {
  tapThatActed = latestTap;
}

/**
 * @template {Command["do"]} Verb
 * @param {Verb} what
 * @param {Fields<Verb>} [fields]
 * @param {(question: import("../types.js").Question, earlier: unknown) => void} [onQuestion] for an edit's next question
 * @returns {Promise<boolean>} whether it was done; if not, the person has been told why
 */
export async function act(what, fields = undefined, onQuestion = undefined) {
  spendTap();
  const { version, history } = currentScreen();
  session.lineAtLastTap = history.at(-1)?.id ?? 0;
  try {
    /** @type {Schemas["Tapped"]} */
    const reply = await send(link("/api/do", { as: session.device }), { id: uniqueId(), do: what, ...fields });
    if (reply.lost) {
      // Moves made while the question stood were not in its list, so it is then asked again.
      if (!(await acceptsLoss(reply.lost))) return false;
      return act(what, /** @type {Fields<Verb>} */ ({ ...fields, force: currentScreen().version === version }));
    }
    if (reply.question) onQuestion?.(/** @type {any} */ (reply.question), reply.earlier);
    if (reply.stale) toast("The game had already moved on, so that tap changed nothing.");
    return !reply.stale && !reply.question;
  } catch (error) {
    toast(causeOf(error));
    return false;
  }
}

/**
 * Posts what is safe to repeat, and tries again through a stall.
 * @param {string} path
 * @param {object} body
 */
export async function send(path, body) {
  const attempt = () => post(path, body, AbortSignal.timeout(ANSWER_WITHIN_MS));
  let dismiss = () => {};
  const timer = setTimeout(() => {
    dismiss = toast("Sending… The network is slow. There is no need to tap again.", LONGEST_WAIT_MS);
  }, SLOW_AFTER_MS);
  try {
    for (const wait of RETRY_MS) {
      try {
        return await attempt();
      } catch (error) {
        if (!(error instanceof ApiError && error.status === 0)) throw error;
        await pause(wait);
      }
    }
    return await attempt();
  } finally {
    clearTimeout(timer);
    dismiss();
  }
}
