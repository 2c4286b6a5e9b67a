/** Calls to the server. A failure is an ApiError whose message can be shown as it is. */

export const query = new URLSearchParams(location.search);

export class ApiError extends Error {
  /**
   * @param {string} message
   * @param {number} status 0 if the server was not reached
   */
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/**
 * A path with these parameters, and with this page's table if its address names one.
 * @param {string} path
 * @param {Record<string, string | number | null | undefined>} [parameters]
 */
export function link(path, parameters = {}) {
  const url = new URL(path, location.origin);
  const table = url.searchParams.get("table") ?? query.get("table");
  for (const [name, value] of Object.entries({ table, ...parameters })) {
    if (value !== null && value !== undefined) url.searchParams.set(name, String(value));
  }
  return url.pathname + url.search;
}

/**
 * @param {string} path
 * @param {RequestInit} [init]
 */
export async function request(path, init) {
  const response = await fetch(link(path), init).catch(() => {
    throw new ApiError("The companion does not answer. Is it running, and is this device on its network?", 0);
  });
  if (response.ok) return response;
  const body = await response.json().catch(() => null);
  throw new ApiError(body?.error ?? `The companion answered with error ${response.status}.`, response.status);
}

/**
 * @param {string} path
 * @returns {Promise<any>}
 */
export async function get(path) {
  return (await request(path)).json();
}

/**
 * @param {string} path
 * @param {unknown} [body]
 * @param {AbortSignal} [signal]
 * @returns {Promise<any>}
 */
export async function post(path, body = {}, signal) {
  const headers = { "Content-Type": "application/json" };
  return (await request(path, { method: "POST", headers, body: JSON.stringify(body), signal })).json();
}

/** @param {number} milliseconds */
export function pause(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/** crypto.randomUUID is missing on plain http, which is what phones get. */
export function uniqueId() {
  return Array.from(crypto.getRandomValues(new Uint32Array(4)), (part) => part.toString(36)).join("");
}

/** @param {unknown} error */
export function causeOf(error) {
  return error instanceof Error ? error.message : String(error);
}
