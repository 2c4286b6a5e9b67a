/** The dialog that uploads a file of rolls. */

import { causeOf, get, link, request } from "../api.js";
import { openDialog } from "../dialog.js";
import { counted, el, patch } from "../dom.js";
import { KINDS } from "../kinds.js";

const PROGRESS_MS = 400;
/** The server words its advice for the command line. */
const IN_THIS_DIALOG = {
  "with --dates day-first or --dates month-first": "under “Dates such as 03/04/2026”",
  "with --kind": "under “Kind of die”",
};

/**
 * @param {string} label
 * @param {string} name
 * @param {string[]} values
 */
function list(label, name, values) {
  const options = values.map((value) => el("option", { value }, value.replace(/[_-]/, " ")));
  const unset = el("option", { value: "" }, "As the file shows");
  return el("label", { class: "field" }, label, el("select", { name }, unset, options));
}

/** @param {() => void} onImported */
export function openImport(onImported) {
  const status = el("div", { class: "stack", role: "status" });
  const submit = el("button", { class: "primary" }, "Import the rolls");
  const file = { type: "file", name: "file", required: true, accept: ".csv,.tsv,.txt,.xlsx,.jsonl,.json" };
  const form = el(
    "form",
    { class: "stack" },
    el("p", null, "An export from here, a Pixels CSV, or a sheet (CSV, TSV, XLSX) with the columns outer and inner."),
    el("label", { class: "field" }, "File", el("input", file)),
    list("Kind of die", "kind", Object.keys(KINDS)),
    el("label", { class: "field" }, "Name of the die, if the file has none", el("input", { name: "die" })),
    list("Dates such as 03/04/2026", "dates", ["day-first", "month-first"]),
    status,
    submit,
  );
  const showProgress = async () => {
    const { stage, share } = await get("/api/import").catch(() => ({}));
    const bar = el("progress", { value: share ?? 0, "aria-label": "Progress" });
    if (submit.disabled && stage) patch(status, el("p", null, `${stage} the rolls…`), bar);
  };
  form.onsubmit = async (event) => {
    event.preventDefault();
    submit.disabled = true;
    patch(status, el("p", null, "Sending the file…"));
    const timer = setInterval(showProgress, PROGRESS_MS);
    patch(status, await upload(new FormData(form), onImported));
    clearInterval(timer);
    submit.disabled = false;
  };
  openDialog("Import rolls", () => form);
}

/**
 * @param {FormData} fields
 * @param {() => void} onImported
 */
async function upload(fields, onImported) {
  const options = Object.fromEntries(["kind", "die", "dates"].map((name) => [name, String(fields.get(name)) || null]));
  try {
    const response = await request(link("/api/import", options), { method: "POST", body: fields.get("file") });
    /** @type {{ added: number, already_there: number, notes: string[] }} */
    const { added, already_there: known, notes } = await response.json();
    onImported();
    const sentences = [
      `Imported ${counted(added, "roll")}.`,
      known > 0 && `${known.toLocaleString()} were in the log already.`,
      ...notes,
    ];
    return el("p", { class: "notice" }, sentences.filter(Boolean).join(" "));
  } catch (error) {
    const cause = Object.entries(IN_THIS_DIALOG).reduce(
      (text, [flag, field]) => text.replace(flag, field),
      causeOf(error),
    );
    return el("p", { class: "notice bad" }, cause);
  }
}
