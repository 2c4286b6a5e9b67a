/** The score sheet: a row for each round or box, and a column for each player. */

import { el } from "../dom.js";
import { seatColour, seatMark } from "../view/seats.js";

/** @import { Option, Row } from "../types.js" */

const ROOMY_UP_TO = 4;
const LONGEST_AT_FULL_SIZE = 3;

/**
 * @typedef {object} Turn
 * @property {number | null} seat whose column is marked
 * @property {Option[]} options an open box shows the badge of the option whose spot it is
 * @property {boolean} isMine whether it can be tapped here
 */

/**
 * @param {Row[]} rows
 * @param {string[]} names
 * @param {Turn} [turn]
 */
export function drawScoreSheet(
  rows,
  names,
  { seat: now, options, isMine } = { seat: null, options: [], isMine: false },
) {
  /** @param {number} seat */
  const marked = (seat) => (seat === now ? { class: "now", style: { "--owner": seatColour(seat) } } : {});
  /**
   * @param {Row} row
   * @param {number} seat
   */
  const cell = ({ id, cells }, seat) => {
    const option = seat === now && id ? options.find(({ spot }) => spot === id) : undefined;
    if (!option) return el("td", marked(seat), written(cells[seat]));
    const looks = { class: ["worth", option.badge === "0" && "nothing"] };
    const worth = isMine
      ? el("button", { ...looks, "data-spot": id, "aria-label": option.label }, option.badge || "＋")
      : el("span", looks, option.badge);
    return el("td", marked(seat), worth);
  };
  const hasBoxes = rows.some(({ id }) => id);
  const headings = names.map((name, seat) =>
    el("th", { scope: "col", title: name, ...marked(seat) }, el("span", null, seatMark(seat), el("bdi", null, name))),
  );
  const body = rows.map((row) =>
    el(
      "tr",
      { key: row.label, class: [row.is_total && "sum"] },
      el("th", { scope: "row", title: row.note || null }, row.label, row.note && el("small", null, row.note)),
      names.map((_, seat) => cell(row, seat)),
    ),
  );
  return el(
    "div",
    {
      key: "score-sheet",
      class: ["score-sheet", names.length > ROOMY_UP_TO && "crowded", !hasBoxes && "rounds"],
      style: { "--players": names.length },
      "data-fit": hasBoxes ? "0.7" : "0.9",
      "data-at": `${now} ${rows.length}`,
      role: "group",
      "aria-label": "The score sheet",
      tabindex: 0,
    },
    el("table", null, el("thead", null, el("tr", null, el("td"), headings)), el("tbody", null, body)),
  );
}

/** @param {Row["cells"][number]} entry */
function written(entry) {
  return typeof entry === "string" && entry.length > LONGEST_AT_FULL_SIZE
    ? el("span", { class: "wordy" }, entry)
    : entry;
}

/** @type {string | undefined} */
let followed;

/** When the turn passes, scroll to that player's column and to the latest round. */
export function followScoreSheet() {
  const sheet = document.querySelector(".score-sheet");
  const at = sheet instanceof HTMLElement ? sheet.dataset.at : undefined;
  if (sheet && at !== followed) {
    const column = sheet.querySelector("th.now");
    const left = column instanceof HTMLElement ? column.offsetLeft + 2 * column.offsetWidth - sheet.clientWidth : 0;
    sheet.scrollTo(left, sheet.matches(".rounds") ? sheet.scrollHeight : sheet.scrollTop);
  }
  followed = at;
}
