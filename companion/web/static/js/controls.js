/** The plain parts from which every page builds its forms and tables. */

import { el } from "./dom.js";

/** @import { Child, Props } from "./dom.js" */

/**
 * A control under its label.
 * @param {string} label
 * @param {Element} control
 */
export function labelled(label, control) {
  return el("label", { key: label, class: "field" }, label, control);
}

/**
 * @param {Child} label
 * @param {boolean} checked
 * @param {() => unknown} onchange
 * @param {Props} [props] the box's
 */
export function tick(label, checked, onchange, props) {
  return el("label", { class: "check" }, el("input", { type: "checkbox", checked, onchange, ...props }), label);
}

/**
 * @param {Props} props
 * @param {string[][]} choices each a value and its words
 */
export function select(props, choices) {
  const options = choices.map(([value, words]) => el("option", { key: value, value }, words));
  return el("select", props, options);
}

/**
 * @param {string} href
 * @param {Child[]} content
 */
export function linkButton(href, ...content) {
  return el("a", { class: "button", href }, ...content);
}

/** @param {(string | number | false)[]} titles */
export function columnHeads(titles) {
  return titles.map((title) => title && el("th", { scope: "col" }, title));
}

/**
 * A handler for a form's `submit`, given the text of each field by name.
 * @param {(field: (name: string) => string, form: HTMLFormElement) => unknown} use
 */
export function submitted(use) {
  return (/** @type {Event} */ event) => {
    event.preventDefault();
    const form = /** @type {HTMLFormElement} */ (event.currentTarget);
    const fields = new FormData(form);
    use((name) => String(fields.get(name) ?? ""), form);
  };
}
