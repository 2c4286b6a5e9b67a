/** What this device knows of the table. The server's latest Screen is the only truth; nothing here changes a game. */

import { get, link } from "../api.js";
import { redrawDialogs } from "../dialog.js";
import { byId, el, patch } from "../dom.js";
import { markLanguage } from "../language.js";
import { clearReader } from "../reader.js";
import { loadArt } from "../view/art.js";
import { Socket } from "./socket.js";

/** @import { Game, Screen } from "../types.js" */

export const session = {
  /** @type {"table" | "phone" | "overlay"} */
  device: "table",
  connected: false,
  /** @type {string | undefined} Why the server will not have this screen, if it has said. */
  refusal: undefined,
  /** The id of the newest line when this device last sent a tap. */
  lineAtLastTap: 0,
  /** @type {Game[]} */
  games: [],
  /** @type {Game | undefined} The one in play, as it was when it began. The shelf's may have been edited or removed. */
  game: undefined,
};

/** @type {Screen | undefined} */
let latest;
/** @type {Socket | undefined} */
let socket;
/** @type {(screen: Screen) => void} */
let draw = () => {};
/** @type {number | null} The seat whose secrets this screen has asked for. */
let lookingAt = null;

/**
 * @param {"table" | "phone" | "overlay"} device
 * @param {{ draw: (screen: Screen) => void, hear: (screen: Screen, before: Screen | undefined) => void }} page
 *   `hear` is called once for each Screen, before it is drawn; `draw` as often as needed.
 */
export function join(device, page) {
  session.device = device;
  draw = page.draw;
  /** @param {Screen} sent */
  const receive = (sent) => {
    const [before, screen] = [latest, asWanted(sent)];
    const isNews = !session.connected || screen.play?.id !== before?.play?.id;
    latest = screen;
    session.connected = true;
    if (screen.play?.id !== before?.play?.id) session.game = session.games.find(({ id }) => id === screen.play?.game);
    if (isNews) loadGames(screen);
    if (screen.seat !== before?.seat) clearReader();
    page.hear(screen, before);
    redraw();
  };
  socket = new Socket(device, receive, (refusal) => {
    session.connected = false;
    session.refusal = refusal;
    lookAs(null);
    if (!latest)
      patch(byId("app"), el("p", { class: "notice warn", role: "alert" }, refusal ?? "Waiting for the companion…"));
    redraw();
  });
  addEventListener("visibilitychange", () => latest?.covered && lookAs(null));
}

/**
 * Secrets that are no longer asked for stay covered, even if they were already on their way.
 * @param {Screen} screen
 * @returns {Screen}
 */
function asWanted(screen) {
  return screen.covered && screen.seat !== lookingAt ? { ...screen, ...screen.covered, covered: null } : screen;
}

/** @param {Screen} screen */
async function loadGames({ play }) {
  const art = play && loadArt(play.game).then(redraw);
  if (play) {
    const game = await get(link(`/api/games/${encodeURIComponent(play.game)}`, { play: play.id })).catch(() => null);
    if (game && play.id === latest?.play?.id) session.game = game;
  }
  session.games = await get("/api/games").catch(() => session.games);
  redraw();
  await art;
  if (play || session.device !== "table") return;
  await Promise.all(session.games.map(({ id }) => loadArt(id)));
  redraw();
}

export function currentScreen() {
  if (!latest) throw new Error("No screen has come yet.");
  return latest;
}

export function redraw() {
  if (!latest) return;
  draw(latest);
  redrawDialogs();
  markLanguage(latest.play ? [session.game] : session.games);
}

/**
 * Asks for a seat's secrets on this screen, or with null for nobody's. Hiding them needs no server.
 * @param {number | null} seat
 */
export function lookAs(seat) {
  lookingAt = seat;
  socket?.send({ type: "look", seat });
  if (!latest?.covered) return;
  latest = asWanted(latest);
  clearReader();
  redraw();
}

/**
 * The title, colour and sound of a mini-game of the game in play.
 * @param {Screen} screen
 * @param {string} id
 */
export function miniGame({ play }, id) {
  if (play?.stage?.id === id) return play.stage;
  const known = session.game?.minigames[id];
  return known ?? { title: "", colour: "#3b5b92", sound: "chime" };
}
