/** A recap as a PNG to keep or send. It is painted in the browser, whose fonts can write any name. */

import { drawDie } from "../dice.js";
import { counted, el } from "../dom.js";
import { ranked, verdict } from "../play/scores.js";
import { cover, icon, loadArt } from "../view/art.js";
import { seatColour, seatMark } from "../view/seats.js";
import { wrapped } from "../view/writing.js";
import { leadChart } from "./chart.js";

/**
 * @import { PlaySummary } from "../types.js"
 * @import { Recap } from "./types.js"
 * @typedef {{ size?: number, bold?: boolean, serif?: boolean, colour?: string, align?: CanvasTextAlign }} Type
 */

const [WIDTH, TALLEST, SHARPNESS] = [600, 4000, 2];
const [MARGIN, PADDING, COVER, BANNER] = [28, 16, 190, 266];
const INSIDE = WIDTH - 2 * MARGIN;
const [PAPER, PANEL, INK, MUTED] = ["#fffdf8", "#f3eee4", "#1e2430", "#565d6b"];
const MOST_DICE = 12;
const MOST_MINIGAMES = 8;

const pageStyle = getComputedStyle(document.documentElement);

/** @param {number} height */
function surface(height) {
  const pen = el("canvas", { width: WIDTH * SHARPNESS, height: Math.ceil(height) * SHARPNESS }).getContext("2d");
  if (!pen) throw new Error("This browser cannot paint.");
  return pen;
}

/** It is painted from the top down, and cut to length at the end. */
class Poster {
  pen = surface(TALLEST);
  y = 0;

  constructor() {
    this.pen.scale(SHARPNESS, SHARPNESS);
    this.pen.textBaseline = "middle";
  }

  /** @param {Type} type */
  #setType({ size = 15, bold = false, serif = false, colour = INK, align = "left" }) {
    const family = serif ? pageStyle.getPropertyValue("--display") : pageStyle.fontFamily;
    Object.assign(this.pen, { font: `${bold ? 700 : 400} ${size}px ${family}`, fillStyle: colour, textAlign: align });
    return size;
  }

  /**
   * One line, squeezed if it is too long.
   * @param {string} text
   * @param {[number, number, number]} place x, the height of its middle, and the room that it has
   * @param {Type} type
   */
  write(text, [x, y, room], type = {}) {
    this.#setType(type);
    this.pen.fillText(text, x, y, room);
  }

  /**
   * As many lines as it takes, from the present height.
   * @param {string} text
   * @param {number} inset
   * @param {Type} type
   */
  paragraph(text, inset, type = {}) {
    const [leading, room] = [1.35 * this.#setType(type), WIDTH - 2 * inset];
    for (const line of wrapped(text, (line) => this.pen.measureText(line).width <= room)) {
      this.pen.fillText(line, inset, this.y + leading / 2, room);
      this.y += leading;
    }
  }

  /**
   * @param {string} fill
   * @param {[number, number, number, number]} frame
   */
  box(fill, frame, radius = 0) {
    this.pen.fillStyle = fill;
    this.pen.beginPath();
    this.pen.roundRect(...frame, radius);
    this.pen.fill();
  }

  /**
   * @param {SVGSVGElement} drawing
   * @param {[number, number, number, number]} frame
   */
  async draw(drawing, frame) {
    // Out of the page, a drawing must carry the game's symbols and its type with it.
    const symbol = drawing.querySelector("use")?.getAttribute("href")?.slice(1);
    const art = symbol && document.getElementById(symbol)?.closest(".definitions");
    if (art) drawing.prepend(...art.cloneNode(true).childNodes);
    const [width, height] = frame.slice(2).map((length) => length * SHARPNESS);
    const dieType = drawing.classList.contains("die") ? { "text-anchor": "middle", "font-weight": 800 } : {};
    for (const [name, value] of Object.entries({ width, height, color: MUTED, ...dieType })) {
      drawing.setAttribute(name, String(value));
    }
    drawing.setAttribute("font-family", pageStyle.fontFamily);
    const image = el("img", {
      src: `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(drawing))}`,
    });
    await image.decode();
    this.pen.drawImage(image, ...frame);
  }

  /**
   * @param {string} title
   * @param {() => Promise<void>} paint
   */
  async panel(title, paint) {
    const top = this.y + 14;
    this.y = top + PADDING - 3;
    this.paragraph(title.toUpperCase(), MARGIN + PADDING, { size: 12, bold: true, colour: MUTED });
    this.y += 4;
    await paint();
    this.y += PADDING - 3;
    this.pen.globalCompositeOperation = "destination-over";
    this.box(PANEL, [MARGIN, top, INSIDE, this.y - top], 12);
    this.pen.globalCompositeOperation = "source-over";
  }

  /** @returns {Promise<Blob | null>} */
  finished() {
    const cut = surface(Math.min(this.y, TALLEST));
    cut.fillStyle = PAPER;
    cut.fillRect(0, 0, cut.canvas.width, cut.canvas.height);
    cut.drawImage(this.pen.canvas, 0, 0);
    return new Promise((resolve) => cut.canvas.toBlob(resolve));
  }
}

/**
 * @param {PlaySummary} play
 * @param {Recap} recap
 */
export async function savePicture(play, recap) {
  await loadArt(play.game);
  const poster = new Poster();
  for (const part of [banner, scores, lead, luck, rarest, minigames]) await part(poster, play, recap);
  poster.write("doubledice", [WIDTH / 2, poster.y + 28, INSIDE], { serif: true, colour: MUTED, align: "center" });
  poster.y += 54;
  const picture = await poster.finished();
  if (!picture) throw new Error("The browser has too little memory for it.");
  const day = new Date(play.updated).toLocaleDateString("sv");
  el("a", { href: URL.createObjectURL(picture), download: `${play.game}-${day}.png` }).click();
}

/** @typedef {(poster: Poster, play: PlaySummary, recap: Recap) => Promise<void>} Part */

/** @type {Part} */
async function banner(poster, { game, title, updated }, { colour, throws }) {
  const ground = colour ?? "#3b5b92";
  await poster.draw(cover(game, ground), [0, 0, WIDTH, COVER]);
  for (const coat of [ground, "#0007"]) poster.box(coat, [0, COVER, WIDTH, BANNER - COVER]);
  const day = new Date(updated).toLocaleDateString(undefined, { dateStyle: "long" });
  poster.write(title, [MARGIN, COVER + 28, INSIDE], { size: 28, bold: true, serif: true, colour: "#fff" });
  poster.write(throws ? `${day} · ${counted(throws, "throw")}` : day, [MARGIN, COVER + 56, INSIDE], { colour: "#fff" });
  poster.y = BANNER + 20;
}

/** @type {Part} */
async function scores(poster, { players, scores, result }, { lowest_wins }) {
  if (result) poster.paragraph(verdict(players, result), MARGIN, { size: 32, bold: true, serif: true });
  poster.y += 8;
  for (const { seat, total, hasWon } of ranked(scores, result, lowest_wins)) {
    const middle = poster.y + 19;
    if (hasWon) poster.box("#fdefc8", [MARGIN, poster.y + 1, INSIDE, 36], 10);
    await poster.draw(seatMark(seat), [MARGIN + 10, middle - 13, 26, 26]);
    poster.write(players[seat], [MARGIN + 46, middle, INSIDE - 170], { size: 19, bold: hasWon });
    const points = total?.toLocaleString() ?? "";
    poster.write(points, [WIDTH - MARGIN - PADDING, middle, 100], { size: 22, bold: true, align: "right" });
    poster.y += 38;
  }
}

/** @type {Part} */
async function lead(poster, _, { lead, lowest_wins }) {
  const [width, height] = [INSIDE - 2 * PADDING, 220];
  const chart = leadChart(lead, lowest_wins, [width, height]);
  if (!chart) return;
  await poster.panel(lowest_wins ? "The lead: fewest points win" : "The lead", async () => {
    poster.paragraph(lead.text, MARGIN + PADDING);
    await poster.draw(chart, [MARGIN + PADDING, poster.y + 4, width, height]);
    poster.y += height + 4;
  });
}

/** @type {Part} */
async function luck(poster, { players }, { luck }) {
  if (!luck) return;
  const [left, barLeft, barWidth] = [MARGIN + PADDING, 230, 280];
  await poster.panel(luck.title, async () => {
    const who = new Intl.ListFormat("en-GB").format(luck.seats.map((seat) => players[seat]));
    poster.paragraph(who, left, { size: 21, bold: true, serif: true });
    poster.paragraph(luck.text, left);
    poster.y += 6;
    for (const { seat, percent } of luck.shares) {
      const middle = poster.y + 11;
      poster.write(players[seat], [left, middle, barLeft - left - 10], { size: 14 });
      poster.box("#ddd5c4", [barLeft, middle - 5, barWidth, 10], 5);
      poster.box(seatColour(seat), [barLeft, middle - 5, (barWidth * percent) / 100, 10], 5);
      poster.box(INK, [barLeft + barWidth / 2 - 0.5, middle - 8, 1, 16]);
      poster.write(`${percent}%`, [WIDTH - left, middle, 42], { size: 14, bold: true, align: "right" });
      poster.y += 22;
    }
  });
}

/** @type {Part} */
async function rarest(poster, { players }, { rarest }) {
  if (!rarest) return;
  const left = MARGIN + PADDING;
  await poster.panel("Rarest roll", async () => {
    if (rarest.seat !== null) poster.paragraph(players[rarest.seat], left, { size: 21, bold: true, serif: true });
    const across = Math.min(rarest.dice.length, MOST_DICE);
    const step = Math.min(60, (WIDTH - 2 * left) / across);
    for (const [place, die] of rarest.dice.entries()) {
      const [column, row] = [place % across, Math.floor(place / across)];
      await poster.draw(drawDie(die), [left + column * step, poster.y + 4 + row * step, step - 6, step - 6]);
    }
    poster.y += 4 + step * Math.ceil(rarest.dice.length / across);
    poster.paragraph(rarest.text, left);
  });
}

/** @type {Part} */
async function minigames(poster, { game }, { minigames }) {
  const shown = minigames.slice(0, MOST_MINIGAMES);
  const half = INSIDE / 2 - PADDING;
  if (!shown.length) return;
  await poster.panel("What came up", async () => {
    for (const [place, { id, title, colour, times }] of shown.entries()) {
      const [x, top] = [MARGIN + PADDING + (place % 2) * half, poster.y + 42 * Math.floor(place / 2)];
      poster.box(colour ?? MUTED, [x, top + 3, 36, 36], 9);
      const symbol = icon(game, id);
      if (symbol) await poster.draw(symbol, [x + 3, top + 6, 30, 30]);
      poster.write(`${title} × ${times.toLocaleString()}`, [x + 46, top + 21, half - 54], { size: 16, bold: true });
    }
    poster.y += 42 * Math.ceil(shown.length / 2);
  });
}
