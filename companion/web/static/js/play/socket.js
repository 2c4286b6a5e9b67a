/** The line to the server. It comes back by itself, also after a sleep that left it looking open. */

import { ApiError, get, link } from "../api.js";

const PING_EVERY_MS = 5000;
const PONG_WITHIN_MS = 4000;
const RETRY_MS = [100, 400, 1000, 2000];

const NEW_KEY = "This table has a new key. Scan the QR code on the table screen again, or use the host's new link.";

/**
 * iOS is reported to refuse wss:// after a certificate warning. Only the camera needs https, so play goes on without.
 * @param {{url: string, https_url: string | null}} network
 */
function leaveSecurePage(network) {
  if (!network.https_url || new URL(network.https_url).port !== location.port) return;
  location.replace(`http://${location.hostname}:${new URL(network.url).port}${location.pathname}${location.search}`);
}

export class Socket {
  /** @type {WebSocket | undefined} */
  #socket;
  #failures = 0;
  #retry = 0;
  #deadline = 0;
  #hasWorked = false;
  /** @type {string | undefined} */
  #refusal;

  /**
   * @param {string} device
   * @param {(screen: import("../types.js").Screen) => void} onScreen
   * @param {(refusal?: string) => void} onLost
   */
  constructor(device, onScreen, onLost) {
    this.url = location.origin.replace(/^http/, "ws") + link("/api/live", { as: device });
    this.onScreen = onScreen;
    this.onLost = onLost;
    this.#open();
    setInterval(() => this.#ping(), PING_EVERY_MS);
    for (const event of ["visibilitychange", "pageshow", "online"]) addEventListener(event, () => this.#wake());
  }

  /** @param {object} message */
  send(message) {
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(message));
  }

  #open() {
    clearTimeout(this.#retry);
    this.#socket = new WebSocket(this.url);
    this.#socket.onclose = () => this.#drop();
    this.#socket.onmessage = ({ data }) => {
      this.#stopWaiting();
      this.#failures = 0;
      this.#hasWorked = true;
      this.#refusal = undefined;
      const message = JSON.parse(data);
      if (message.type === "screen") this.onScreen(message);
      if (message.type === "refused") this.#drop(message.error);
    };
  }

  #stopWaiting() {
    clearTimeout(this.#deadline);
    this.#deadline = 0;
  }

  #ping() {
    if (!this.#socket) return;
    this.send({ type: "ping" });
    this.#deadline ||= setTimeout(() => this.#drop(), PONG_WITHIN_MS);
  }

  #wake() {
    if (document.hidden) return;
    if (this.#socket) this.#ping();
    else this.#open();
  }

  /** A browser does not say why a socket was refused, but a plain request is told. */
  async #findOutWhy() {
    try {
      const network = await get("/api/network");
      this.#refusal = undefined;
      if (!this.#hasWorked && location.protocol === "https:") leaveSecurePage(network);
    } catch (error) {
      this.#refusal = error instanceof ApiError && error.status === 401 ? NEW_KEY : undefined;
    }
  }

  /** @param {string} [refusal] */
  #drop(refusal) {
    this.#stopWaiting();
    if (this.#socket) {
      this.#socket.onclose = this.#socket.onmessage = null;
      this.#socket.close();
      this.#socket = undefined;
    }
    this.onLost(refusal ?? this.#refusal);
    if (this.#failures > 0 && !refusal) this.#findOutWhy();
    if (refusal) this.#failures = RETRY_MS.length;
    this.#retry = setTimeout(() => this.#open(), RETRY_MS[Math.min(this.#failures++, RETRY_MS.length - 1)]);
  }
}
