/** What this browser remembers. Storage may be full or forbidden; then a choice lasts until the page is left. */

/** @type {Map<string, unknown>} */
const chosen = new Map();

/**
 * @template T
 * @param {string} name
 * @param {T} fallback
 * @returns {T}
 */
export function recall(name, fallback) {
  if (chosen.has(name)) return /** @type {T} */ (chosen.get(name));
  try {
    return JSON.parse(localStorage.getItem(`doubledice.${name}`) ?? "null") ?? fallback;
  } catch {
    return fallback;
  }
}

/**
 * @param {string} name
 * @param {unknown} value
 * @returns {boolean} whether it will outlast the page
 */
export function remember(name, value) {
  chosen.set(name, value);
  try {
    localStorage.setItem(`doubledice.${name}`, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}
