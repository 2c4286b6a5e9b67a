/** The fields of the form, drawn from a draft. */

import { el, typed } from "../dom.js";
import { glyph, glyphButton } from "../glyphs.js";
import { CALL, CONDITIONS, EFFECTS, END, GAME } from "./settings.js";

/** @import { Setting, Settings } from "./settings.js" */

/**
 * @typedef {Record<string, string>} Values
 * @typedef {{ game: Values, triggers: Values[], end: Values }} Draft
 * @typedef {{ text: string, odds: { text: string, chance: number }[], mistake: string | null,
 *   place: (string | number)[] }} Checked
 * @typedef {{ checked: Checked, changed: () => void }} Context
 * @typedef {{ values: Values, place: (string | number)[] } & Context} Part one table of the file
 */

const FIRST_COLOUR = "#3b5b92";

/**
 * @param {Part} part
 * @param {string} key
 * @param {Setting} setting
 * @param {boolean} isRemovable
 */
function field({ values, place, checked, changed }, key, { label, hint, choices, suggestions, shape }, isRemovable) {
  const id = ["field", ...place, key].join("-");
  const isWrong = checked.place.join() === [...place, key].join();
  const value = values[key] ?? "";
  const common = {
    id,
    value,
    "aria-invalid": isWrong,
    "aria-describedby": isWrong ? "mistake" : null,
    oninput: (/** @type {Event} */ event) => {
      values[key] = typed(event);
      changed();
    },
  };
  const remove = () => {
    delete values[key];
    changed();
  };
  let control;
  if (choices) {
    const options = Object.entries(choices).map(([value, text]) => el("option", { value }, text));
    const chosen = value.toLowerCase().replace(/[_-]/, " ");
    control = el("select", { ...common, value: chosen in choices ? chosen : Object.keys(choices)[0] }, options);
  } else if (shape === "paragraphs") control = el("textarea", { ...common, rows: 3 });
  else if (shape === "colour") control = el("input", { ...common, type: "color", value: value || FIRST_COLOUR });
  else control = el("input", { ...common, placeholder: hint, autocomplete: "off", list: suggestions && `${id}-list` });
  const offered = suggestions?.map((text) => el("option", null, text));
  return el(
    "div",
    { key, class: ["field", shape && shape !== "colour" && "wide"] },
    el("label", { for: id }, label),
    isRemovable ? el("div", { class: "row" }, control, glyphButton("close", `Remove: ${label}`, remove)) : control,
    offered && el("datalist", { id: `${id}-list` }, offered),
  );
}

/**
 * @param {Part} part
 * @param {Settings} settings
 */
function allFields(part, settings) {
  const fields = Object.entries(settings).map(([key, setting]) => field(part, key, setting, false));
  return el("div", { class: "fields" }, fields);
}

/**
 * The settings that are in use, and a list of the others.
 * @param {Part} part
 * @param {string} legend
 * @param {string} adding
 * @param {Settings} settings
 */
function chosenFields(part, legend, adding, settings) {
  const used = Object.keys(part.values).filter((key) => key in settings);
  const unused = Object.entries(settings).filter(([key]) => !used.includes(key));
  /** @param {Event} event */
  const onchange = (event) => {
    part.values[typed(event)] = settings[typed(event)].first ?? "";
    part.changed();
  };
  const options = unused.map(([value, { label }]) => el("option", { value }, label));
  const more = el("select", { value: "", onchange }, el("option", { value: "" }, "Choose…"), options);
  return el(
    "fieldset",
    null,
    el("legend", null, legend),
    el(
      "div",
      { class: "fields" },
      used.map((key) => field(part, key, settings[key], true)),
      unused.length > 0 && el("label", { key: "more", class: "field muted" }, adding, more),
    ),
  );
}

/**
 * @param {Draft} draft
 * @param {number} number
 * @param {Context} context
 */
function drawTrigger({ triggers }, number, context) {
  const part = { values: triggers[number], place: ["trigger", number], ...context };
  const odds = context.checked.odds[number];
  const hasConditions = Object.keys(CONDITIONS).some((key) => key in part.values);
  const remove = () => {
    triggers.splice(number, 1);
    context.changed();
  };
  return el(
    "section",
    { key: `trigger ${number}`, class: "card stack", "aria-label": `Trigger ${number + 1}` },
    el(
      "div",
      { class: "row" },
      el("h2", null, `Trigger ${number + 1}`),
      el("span", { class: "grow" }, odds && el("span", { class: ["chip", odds.chance === 0 && "warn"] }, odds.text)),
      glyphButton("close", `Remove trigger ${number + 1}`, remove),
    ),
    allFields(part, CALL),
    chosenFields(part, hasConditions ? "When all of these hold" : "On every roll", "Add a condition", CONDITIONS),
    chosenFields(part, "Then", "Add an effect", EFFECTS),
  );
}

/**
 * @param {Draft} draft
 * @param {Context} context
 */
export function drawFields(draft, context) {
  const add = () => {
    draft.triggers.push({ say: "{player} rolled {dice}!" });
    context.changed();
  };
  /**
   * @param {string} title
   * @param {Element} fields
   */
  const card = (title, fields) => el("section", { key: title, class: "card stack" }, el("h2", null, title), fields);
  return el(
    "div",
    { class: "stack" },
    card("The game", allFields({ values: draft.game, place: [], ...context }, GAME)),
    draft.triggers.map((_, number) => drawTrigger(draft, number, context)),
    el("button", { key: "add", type: "button", onclick: add }, glyph("plus"), "Add a trigger"),
    card("The end", allFields({ values: draft.end, place: ["end"], ...context }, END)),
  );
}
