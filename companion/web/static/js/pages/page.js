/** The start that the plain pages share. */

import { causeOf, get, link, query } from "../api.js";
import { byId, el, patch } from "../dom.js";
import { mountHeader } from "../header.js";
import { markLanguage } from "../language.js";
import { loadArt } from "../view/art.js";

const PAGE_TITLE = document.title;

/** @type {import("../types.js").Game | undefined} */
let named;

/**
 * Shows what `build` returns under the header, or else why it failed.
 * @param {() => Promise<import("../dom.js").Child>} build
 */
export async function showPage(build) {
  if (!document.querySelector(".site-header")) mountHeader();
  const content = await build().catch((error) =>
    el(
      "main",
      { class: "page narrow" },
      el("h1", null, "This page cannot be shown"),
      el("p", { class: "notice bad", role: "alert" }, causeOf(error)),
      el("a", { href: link("/") }, "Back to the table"),
    ),
  );
  patch(byId("app"), content);
  markLanguage([named]);
}

/**
 * What the server has on the game that the page's address names, as its play has it if that is named too.
 * @param {"" | "/guide" | "/example"} part
 */
export function aboutGame(part) {
  const id = query.get("game");
  if (!id) throw new Error("The address must name a game, as in ?game=free-play.");
  return get(link(`/api/games/${encodeURIComponent(id)}${part}`, { play: query.get("play") }));
}

/** That game, with its pictures loaded. */
export async function namedGame() {
  /** @type {import("../types.js").Game} */
  const game = await aboutGame("");
  named = game;
  await loadArt(game.id);
  document.title = `${game.title} · ${PAGE_TITLE}`;
  return game;
}
