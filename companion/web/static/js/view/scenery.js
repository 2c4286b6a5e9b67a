/** Dresses the page in a game's colours and type, and stands its scenery behind. */

import { patch, svg } from "../dom.js";
import { findSymbol } from "./art.js";

/** @import { Game } from "../types.js" */

const WHOLE = { width: 1600, height: 900 };
const root = document.documentElement;
const filling = {
  viewBox: `0 0 ${WHOLE.width} ${WHOLE.height}`,
  preserveAspectRatio: "xMidYMid slice",
  "aria-hidden": true,
};
const scenery = svg("svg", { class: "scenery", ...filling });
/** A phone's panels hide nearly all of the scenery, so its horizon is shown again at the top. */
const horizon = svg("svg", { class: "horizon", ...filling });

/** The game last dressed for, and its backdrop, which loads later.
 * @type {{ game?: Game, backdrop?: HTMLElement | null }} */
let worn = {};

/**
 * Costs nothing if the look is the same, and so can be called for every screen.
 * @param {Game | undefined} game undefined for the plain look
 */
export function dress(game) {
  const backdrop = game && findSymbol(game.id, "backdrop");
  if (game === worn.game && backdrop === worn.backdrop) return;
  worn = { game, backdrop };
  root.classList.toggle("has-backdrop", Boolean(backdrop));
  if (!game) {
    delete root.dataset.type;
    scenery.remove();
    horizon.remove();
    return;
  }
  const { paper = game.colour, accent = game.colour, type = "book" } = backdrop?.dataset ?? {};
  root.style.setProperty("--game-paper", paper);
  root.style.setProperty("--game-accent", accent);
  root.dataset.type = type;
  const lights = findSymbol(game.id, "night");
  for (const drawing of [scenery, horizon]) {
    patch(
      drawing,
      backdrop ? svg("use", { href: `#${backdrop.id}`, ...WHOLE }) : drawing === scenery && felt(),
      svg("rect", { class: "night", ...WHOLE }),
      lights && svg("use", { class: "night", href: `#${lights.id}`, ...WHOLE }),
    );
  }
  if (!scenery.isConnected) document.body.prepend(scenery, horizon);
}

/** A cloth with dice on it, for a game that has no scenery. */
function felt() {
  const dice = "M30 30h60v60H30zM45 45h0M60 60h0M75 75h0M180 138l42 42-42 42-42-42zM180 160h0M180 200h0";
  return svg(
    "g",
    null,
    svg(
      "pattern",
      { id: "felt", width: 240, height: 240, patternUnits: "userSpaceOnUse" },
      svg("path", { class: "felt", d: dice, "stroke-linejoin": "round" }),
    ),
    svg("rect", { ...WHOLE, fill: "url(#felt)" }),
  );
}
