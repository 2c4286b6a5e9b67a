/** The start that the plain pages share. */

import { causeOf, get, link, query } from "../api.js";
import { byId, el, patch } from "../dom.js";
import { mountHeader } from "../header.js";
import { loadArt } from "../view/art.js";

const PAGE_TITLE = document.title;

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
}

/** The game that the page's address names, with its pictures loaded. */
export async function namedGame() {
  /** @type {import("../types.js").Game[]} */
  const games = await get("/api/games");
  const game = games.find(({ id }) => id === query.get("game"));
  if (!game) throw new Error(`The address must name a game, as in ?game=${games[0]?.id}.`);
  await loadArt(game.id);
  document.title = `${game.title} · ${PAGE_TITLE}`;
  return game;
}
