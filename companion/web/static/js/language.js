/** Marks a game's own words with its language, wherever they stand among the companion's English ones. */

/** @import { Game } from "./types.js" */

/**
 * @param {string} text
 * @param {string[]} parts what it must hold, in this order, from its start to its end
 */
function fits(text, [first, ...parts]) {
  const last = parts.pop();
  if (last === undefined) return text === first;
  let from = text.startsWith(first) ? first.length : -1;
  for (const part of parts) {
    const found = from < 0 ? -1 : text.indexOf(part, from);
    from = found < 0 ? -1 : found + part.length;
  }
  return from >= 0 && text.slice(from).endsWith(last);
}

/**
 * Call it after each drawing, which drops the marks.
 * @param {(Game | undefined)[]} games
 */
export function markLanguage(games) {
  for (const game of games) {
    if (!game?.phrases.length) continue;
    const phrases = game.phrases.map((phrase) => phrase.split("…"));
    const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) {
      const { parentElement, nodeValue } = texts.currentNode;
      const text = (nodeValue ?? "").trim();
      if (phrases.some((parts) => fits(text, parts))) parentElement?.setAttribute("lang", game.language);
    }
  }
}
