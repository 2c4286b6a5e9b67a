/** The tray area: drawn on the picture, and set by dragging over it. */

/** @typedef {[number, number, number, number]} Edges left, top, right and bottom, as fractions of the picture */

const LEAST_SIDE = 0.06;

export class TrayArea {
  /** @type {[number, number] | null} */
  #corner = null;
  #picture;
  #outline;

  /**
   * @param {HTMLElement} picture
   * @param {HTMLElement} outline
   * @param {(edges: Edges) => void} chosen
   */
  constructor(picture, outline, chosen) {
    this.#picture = picture;
    this.#outline = outline;
    picture.addEventListener("pointerdown", (event) => {
      this.#corner = this.#place(event);
      picture.setPointerCapture(event.pointerId);
    });
    picture.addEventListener("pointermove", (event) => {
      if (this.#corner) this.#draw(between(this.#corner, this.#place(event)));
    });
    picture.addEventListener("pointercancel", () => {
      this.#corner = null;
    });
    picture.addEventListener("pointerup", (event) => {
      if (!this.#corner) return;
      const edges = between(this.#corner, this.#place(event));
      this.#corner = null;
      if (Math.min(edges[2] - edges[0], edges[3] - edges[1]) >= LEAST_SIDE) chosen(edges);
    });
  }

  /** @param {Edges | null} edges */
  show(edges) {
    if (!this.#corner) this.#draw(edges);
  }

  /** @param {Edges | null} edges */
  #draw(edges) {
    this.#outline.hidden = !edges;
    if (!edges) return;
    const [left, top, right, bottom] = edges;
    this.#outline.style.inset = [top, 1 - right, 1 - bottom, left].map((part) => `${100 * part}%`).join(" ");
  }

  /**
   * @param {PointerEvent} event
   * @returns {[number, number]}
   */
  #place(event) {
    const box = this.#picture.getBoundingClientRect();
    return [fraction((event.clientX - box.left) / box.width), fraction((event.clientY - box.top) / box.height)];
  }
}

/** @param {number} value */
function fraction(value) {
  return Math.round(100 * Math.min(1, Math.max(0, value))) / 100;
}

/**
 * @param {[number, number]} one
 * @param {[number, number]} other
 * @returns {Edges}
 */
function between([x1, y1], [x2, y2]) {
  return [Math.min(x1, x2), Math.min(y1, y2), Math.max(x1, x2), Math.max(y1, y2)];
}
