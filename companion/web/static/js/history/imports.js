/** The files that were imported: each can be shown by itself, or taken back. */

import { causeOf, request } from "../api.js";
import { confirmed } from "../dialog.js";
import { byId, counted, el, patch } from "../dom.js";
import { when } from "../shelf/about.js";
import { filterBy, importName, imports } from "./filters.js";

/** @import { Import } from "./filters.js" */

let news = "";
let isBusy = false;

/** @param {() => Promise<unknown>} refresh */
export function drawImports(refresh) {
  /** @param {Import} file */
  const takeBack = async (file) => {
    const going = [file];
    for (const later of imports()) if (going.some(({ number }) => number === later.continues)) going.push(later);
    const rolls = counted(
      going.reduce((sum, each) => sum + each.rolls, 0),
      "roll",
    );
    const withLater = going.length > 1 ? ", with the rows that were later added to it," : "";
    const explanation = `Its ${rolls}${withLater} will leave the history and the statistics. You can import the file again.`;
    if (!(await confirmed(`Take back ${importName(file)}?`, explanation, "Take it back"))) return;
    [news, isBusy] = [`Taking back ${rolls}…`, true];
    drawImports(refresh);
    news = await request(`/api/imports/${file.number}`, { method: "DELETE" }).then(
      () => `Took back ${rolls}.`,
      causeOf,
    );
    isBusy = false;
    filterBy({ import: null });
    await refresh();
  };
  /** @param {Import} file */
  const row = (file) => {
    const about = [
      counted(file.rolls, "roll"),
      file.at && when(file.at),
      file.continues && `added to import ${file.continues}`,
      `begins ${file.begins}`,
    ];
    const name = importName(file);
    const show = () => filterBy({ import: String(file.number) });
    return el(
      "li",
      { key: file.number, class: "row" },
      el(
        "span",
        { class: "grow" },
        el("bdi", null, name),
        el("span", { class: "muted small" }, about.filter(Boolean).join(" · ")),
      ),
      el("button", { "aria-label": `Show ${name}`, onclick: show }, "Show"),
      el("button", { "aria-label": `Take back ${name}`, disabled: isBusy, onclick: () => takeBack(file) }, "Take back"),
    );
  };
  const box = byId("imports");
  box.hidden = imports().length === 0 && !news;
  patch(
    box,
    el("summary", null, `Imports (${imports().length})`),
    el("p", { key: "news", role: "status" }, news),
    el("ul", { class: "plain" }, [...imports()].reverse().map(row)),
  );
}
