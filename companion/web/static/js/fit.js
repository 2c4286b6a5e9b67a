/** Scales an element's type, through the CSS variable --fit, until its content needs no scrolling. */

const STEP = 0.05;

/** @param {HTMLElement} element */
function overflows(element) {
  return element.scrollHeight > element.clientHeight + 1 || element.scrollWidth > element.clientWidth + 1;
}

/** @type {WeakMap<HTMLElement, number>} */
const scales = new WeakMap();

/**
 * Starts from the last scale, so that a small change costs one or two layouts.
 * @param {HTMLElement} element
 * @param {number} least
 * @param {number} [most]
 */
export function fit(element, least, most = 1) {
  let scale = Math.min(most, scales.get(element) ?? most);
  /** @param {number} next */
  const tryOut = (next) => {
    scale = Math.round(next * 100) / 100;
    element.style.setProperty("--fit", String(scale));
  };
  tryOut(scale);
  while (scale < most && !overflows(element)) tryOut(scale + STEP);
  while (scale > least && overflows(element)) tryOut(scale - STEP);
  scales.set(element, scale);
}
