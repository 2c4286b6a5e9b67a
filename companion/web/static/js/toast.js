/** A short message at the foot of the screen, which a screen reader reads out too. */

import { el } from "./dom.js";

const box = el("div", { class: "toast", role: "status" });
document.body.append(box);
let timer = 0;

/** @param {string} message */
export function toast(message) {
  // A modal dialog covers everything that is not inside it.
  const host = [...document.querySelectorAll("dialog[open]")].at(-1) ?? document.body;
  if (box.parentNode !== host) host.append(box);
  box.textContent = message;
  clearTimeout(timer);
  timer = setTimeout(() => box.replaceChildren(), 3000 + 50 * message.length);
}
