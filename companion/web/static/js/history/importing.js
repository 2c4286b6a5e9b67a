/** The dialog that imports a file of rolls. It first shows how the file would be read, and lets that be changed. */

import { causeOf, get, link, request } from "../api.js";
import { labelled, select, tick } from "../controls.js";
import { openDialog } from "../dialog.js";
import { counted, el, patch, typed } from "../dom.js";
import { KINDS } from "../kinds.js";

/**
 * @typedef {{ column: string, heading: string, meaning: string, kind: string | null, words: string,
 *   examples: string[] }} Column
 * @typedef {{ tab: string | null, words: string, is_read: boolean, columns: Column[] }} Sheet
 * @typedef {{ sheets: Sheet[], meanings: Record<string, string>, notes: string[], summary: string, error?: string,
 *   added: number, already_there: number, replaced: number, question: string | null }} Reading
 */

const PROGRESS_MS = 400;
const SUMS = ["2d4", "2d6", "2d8", "2d10", "2d12", "2d20", ...Array.from({ length: 10 }, (_, n) => `${n + 3}d6`)];
const OF_DICE = ["roll", "named_die", "own_throw", "player_throw", "outer", "inner"];
/** The server words its advice for the command line.
 * @type {[RegExp, string][]} */
const IN_THIS_DIALOG = [
  [/with --dates day-first or --dates month-first/, "under “Dates such as 03/04/2026”"],
  [/with --kind/, "under “Kind of die”"],
  [/leave such rows out with --skip-bad-rows/, "tick “Leave out rows that cannot be read”"],
  [/with --column( \S+=\w+)?/, "in the list of columns"],
  [/choose it with --tab/, "tick it"],
  [/Say --replace .* both\./, "Choose whether to replace it."],
  [/ Nothing was imported\./, ""],
];

/** @param {string} text */
function reworded(text) {
  return IN_THIS_DIALOG.reduce((words, [flag, field]) => words.replace(flag, field), text);
}

/** @param {string | null} [also] */
function kinds(also) {
  const listed = new Set([...Object.keys(KINDS), ...SUMS, ...(also ? [also] : [])]);
  return [...listed].map((kind) => [kind, KINDS[kind]?.label ?? `sum of ${kind}`]);
}

/** What holds for the whole file. These keep their own state, and are never drawn again. */
function settings() {
  const unset = ["", "As the file shows"];
  const orders = ["day-first", "month-first"].map((order) => [order, order.replace("-", " ")]);
  return [
    el(
      "div",
      { class: "filters" },
      labelled("Kind of die", select({ name: "kind" }, [unset, ...kinds()])),
      labelled("Name of the die, if the file has none", el("input", { name: "die", maxlength: 200 })),
      labelled("Dates such as 03/04/2026", select({ name: "dates" }, [unset, ...orders])),
      labelled("Row of the headings, or 0 for none", el("input", { name: "header", type: "number", min: 0 })),
    ),
    tick("Leave out rows that cannot be read, and list them", false, () => {}, { name: "skip_bad_rows" }),
  ];
}

/** What a person has said of the file's columns and tabs. */
class Choices {
  /** @type {Map<string, { meaning: string, kind: string | null }>} */
  columns = new Map();
  /** @type {string[]} */
  tabs = [];

  /**
   * @param {Sheet} sheet
   * @param {Column} column
   * @param {{ meaning?: string, kind?: string | null }} change
   */
  change(sheet, column, change) {
    const key = (/** @type {Column} */ each) =>
      `${sheet.tab === null ? "" : `${sheet.tab}!`}$${each.column.replace("-", "-$$")}`;
    const chosen = { meaning: column.meaning, kind: null, ...this.columns.get(key(column)), ...change };
    // Once one column is said to hold dice the server guesses at no others, so those on show are said too.
    for (const other of OF_DICE.includes(chosen.meaning) ? sheet.columns : []) {
      const isGuess = OF_DICE.includes(other.meaning) && !this.columns.has(key(other));
      if (isGuess) this.columns.set(key(other), { meaning: other.meaning, kind: null });
    }
    this.columns.set(key(column), chosen);
  }

  /** @returns {[string, string][]} */
  parameters() {
    const said = [...this.columns].map(([key, { meaning, kind }]) => `${key}=${meaning}${kind ? `:${kind}` : ""}`);
    const each = (/** @type {string} */ name, /** @type {string[]} */ values) =>
      values.map((value) => /** @type {[string, string]} */ ([name, value]));
    return [...each("column", said), ...each("tab", this.tabs)];
  }
}

/**
 * @param {Reading} reading
 * @param {Sheet} sheet
 * @param {Column} column
 * @param {Choices} choices
 */
function drawColumn(reading, sheet, column, choices) {
  const name = column.heading || `Column ${column.column}`;
  const meaning = select(
    {
      value: column.meaning,
      "aria-label": `What ${name} is`,
      onchange: (/** @type {Event} */ event) => choices.change(sheet, column, { meaning: typed(event) }),
    },
    Object.entries(reading.meanings),
  );
  const kind = select(
    {
      value: column.kind ?? "",
      "aria-label": `The die in ${name}`,
      onchange: (/** @type {Event} */ event) => choices.change(sheet, column, { kind: typed(event) || null }),
    },
    [["", "any kind"], ...kinds(column.kind)],
  );
  const canChange = column.meaning in reading.meanings;
  const hasKind = [...OF_DICE, "count"].includes(column.meaning) && column.meaning !== "inner";
  return el(
    "li",
    { key: column.column, class: column.meaning === "ignore" ? "ignored" : null },
    el("div", null, el("b", null, name), el("small", { class: "muted" }, column.examples.join(" · "))),
    el(
      "div",
      null,
      el("div", { class: "choice" }, canChange && meaning, hasKind && kind),
      column.words.replace(` (${column.kind})`, "") !== reading.meanings[column.meaning] &&
        el("small", { class: "muted" }, reworded(column.words)),
    ),
  );
}

/**
 * @param {Reading} reading
 * @param {Sheet} sheet
 * @param {Choices} choices
 */
function drawSheet(reading, sheet, choices) {
  const read = reading.sheets.filter((each) => each.is_read);
  const onchange = () => {
    const chosen = reading.sheets.filter((each) => each.is_read !== (each === sheet));
    choices.tabs = chosen.map((each) => each.tab ?? "");
  };
  const isLast = sheet.is_read && read.length === 1;
  return el(
    "section",
    { key: sheet.tab, class: "sheet-read" },
    sheet.tab !== null && tick(el("b", null, sheet.tab), sheet.is_read, onchange, { disabled: isLast }),
    el("p", null, reworded(sheet.words)),
    sheet.is_read &&
      el(
        "ul",
        null,
        sheet.columns.map((column) => drawColumn(reading, sheet, column, choices)),
      ),
  );
}

/**
 * @param {Reading} reading
 * @param {boolean} isDone
 */
function drawResult(reading, isDone) {
  const { added, already_there: known, replaced, error } = reading;
  const sentences = [
    isDone && `Imported ${counted(added, "roll")}.`,
    reading.summary,
    known > 0 && `${known.toLocaleString()} ${isDone ? "were" : "are"} in the log already.`,
    replaced > 0 && `They replace the ${replaced.toLocaleString()} of the earlier import.`,
  ];
  const notes = reading.notes.map((note) => el("p", { class: "notice warn" }, reworded(note)));
  const text = error ? reworded(error) : sentences.filter(Boolean).join(" ");
  return [el("p", { class: ["notice", error && "bad"] }, text), ...notes];
}

/** @param {Reading | null} reading */
function drawButtons(reading) {
  if (!reading?.question) return el("button", { class: "primary" }, "Import the rolls");
  const replace = el("button", { class: "primary", name: "again", value: "replace" }, "Replace it");
  const add = el("button", { name: "again", value: "add" }, "Keep both");
  return [el("p", { class: "notice warn" }, reading.question), el("div", { class: "row" }, replace, add)];
}

/** @param {() => void} onImported */
export function openImport(onImported) {
  const file = el("input", { type: "file", required: true, accept: ".csv,.tsv,.txt,.xlsx,.jsonl,.json" });
  const status = el("div", { class: "stack", role: "status" });
  const sheets = el("div", { class: "stack" });
  const buttons = el("fieldset", { class: "stack" }, drawButtons(null));
  const form = el(
    "form",
    { class: "stack importing" },
    el("p", null, "A sheet or list of rolls or counts (CSV, text, XLSX), a Pixels CSV, or an export from here."),
    labelled("File", file),
    sheets,
    settings(),
    status,
    buttons,
  );
  let choices = new Choices();
  let changes = 0;
  let isBusy = false;

  /**
   * @param {string} path
   * @param {[string, string][]} more
   * @returns {Promise<Reading | null>}
   */
  const send = async (path, more) => {
    const url = new URL(link(path), location.origin);
    for (const [name, value] of [...new FormData(form), ...choices.parameters(), ...more]) {
      if (value) url.searchParams.append(name, String(value));
    }
    isBusy = buttons.disabled = true;
    const timer = setInterval(async () => {
      const { stage, share } = await get("/api/import").catch(() => ({}));
      const bar = el("progress", { value: share ?? 0, "aria-label": "Progress" });
      if (isBusy && stage) patch(status, el("p", null, `${stage} the rolls…`), bar);
    }, PROGRESS_MS);
    try {
      return await (await request(url.pathname + url.search, { method: "POST", body: file.files?.[0] })).json();
    } catch (error) {
      patch(status, el("p", { class: "notice bad" }, reworded(causeOf(error))));
      return null;
    } finally {
      clearInterval(timer);
      isBusy = buttons.disabled = false;
    }
  };

  /** The server reads one file at a time, so a change made meanwhile waits, and only the last answer is shown. */
  const preview = async () => {
    const asked = changes;
    const reading = file.files?.length ? await send("/api/import/preview", []) : null;
    if (asked !== changes) return void (await preview());
    patch(
      sheets,
      reading?.sheets.map((sheet) => drawSheet(reading, sheet, choices)),
    );
    if (reading) patch(status, drawResult(reading, false));
    patch(buttons, drawButtons(reading));
  };

  form.onchange = (event) => {
    if (event.target === file || /** @type {HTMLInputElement} */ (event.target).name === "header") {
      choices = new Choices();
    }
    changes += 1;
    if (!isBusy) preview();
  };
  form.onsubmit = async (event) => {
    event.preventDefault();
    if (isBusy) return;
    const again = /** @type {HTMLButtonElement | null} */ (event.submitter)?.value ?? "";
    const reading = await send("/api/import", [
      ["again", again],
      ["name", file.files?.[0]?.name ?? ""],
    ]);
    if (!reading) return;
    onImported();
    form.reset();
    patch(sheets);
    patch(status, drawResult(reading, true));
    patch(buttons, drawButtons(null));
  };
  // Enter in a field would press the first button, which may be the one that replaces.
  form.onkeydown = (event) => {
    const field = /** @type {HTMLInputElement} */ (event.target);
    if (event.key !== "Enter" || !["die", "header"].includes(field.name)) return;
    event.preventDefault();
    field.blur();
  };
  openDialog("Import rolls", () => form);
}
