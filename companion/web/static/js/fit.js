/** Scales an element's type, through the CSS variable --fit, until its content needs no scrolling. */

const STEP = 0.05;
/** With fewer parts than this, trying a larger scale costs next to nothing. */
const FEW_PARTS = 30;

/** @param {HTMLElement} element */
function overflows(element) {
  return element.scrollHeight > element.clientHeight + 1 || element.scrollWidth > element.clientWidth + 1;
}

/** @type {WeakMap<HTMLElement, { scale: number, parts: number, room: number }>} */
const fitted = new WeakMap();

/**
 * Each scale tried costs a layout, so this starts from the last, and tries a larger only where there may be room.
 * @param {string} selector
 * @param {(element: HTMLElement) => number} least the smallest scale for an element
 */
export function fit(selector, least) {
  const elements = [...document.querySelectorAll(selector)].filter((element) => element instanceof HTMLElement);
  for (const element of elements) element.style.setProperty("--fit", String(fitted.get(element)?.scale ?? 1));
  for (const element of elements) {
    const now = {
      scale: 1,
      parts: element.querySelectorAll("*").length,
      room: element.clientWidth * element.clientHeight,
    };
    const last = fitted.get(element) ?? now;
    const mayGrow = now.parts < Math.max(last.parts, FEW_PARTS) || now.room !== last.room;
    /** @param {number} change */
    const step = (change) => {
      now.scale = Math.round((now.scale + change) * 100) / 100;
      element.style.setProperty("--fit", String(now.scale));
    };
    now.scale = last.scale;
    while (mayGrow && now.scale < 1 && !overflows(element)) step(STEP);
    while (now.scale > least(element) && overflows(element)) step(-STEP);
    fitted.set(element, now);
  }
}
