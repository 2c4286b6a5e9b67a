/** The header and navigation that the pages share. */

import { link } from "./api.js";
import { el } from "./dom.js";
import { glyphButton } from "./glyphs.js";
import { switchTheme } from "./theme.js";

const PAGES = {
  "/": "Table",
  "/camera": "Camera",
  "/dice": "Dice",
  "/history": "History",
  "/stats": "Fairness",
  "/make": "Make a game",
  "/tables": "Tables",
};

export function navigation() {
  const links = Object.entries(PAGES).map(([path, title]) =>
    el("a", { href: link(path), "aria-current": path === location.pathname ? "page" : null }, title),
  );
  return el("nav", { class: "site-nav", "aria-label": "Pages" }, links);
}

export function brand() {
  return el("a", { class: "brand", href: link("/") }, el("img", { src: "/static/icon.svg", alt: "" }), "doubledice");
}

export function themeButton() {
  return glyphButton("theme", "Switch between light and dark", switchTheme);
}

/** Puts the header at the top of the page. */
export function mountHeader() {
  document.body.prepend(el("header", { class: "site-header" }, brand(), navigation(), themeButton()));
}
