/** The header and navigation that the pages share. */

import { get, link } from "./api.js";
import { drawDemoNotice } from "./demo.js";
import { el } from "./dom.js";
import { glyphButton } from "./glyphs.js";
import { switchTheme } from "./theme.js";

const PAGES = {
  "/": "Table",
  "/camera": "Camera",
  "/dice": "Dice",
  "/standings": "Standings",
  "/history": "History",
  "/stats": "Fairness",
  "/make": "Make a game",
  "/webhooks": "Webhooks",
  "/tables": "Tables",
};

/** The rest are the host's alone. */
const GUEST_PAGES = { "/": "My seat", "/standings": "Standings" };

export function navigation(isHost = true) {
  const links = Object.entries(isHost ? PAGES : GUEST_PAGES).map(([path, title]) =>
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

/** Puts the header at the top of the page. In the demo it warns, before anything is made there, that nothing is kept. */
export function mountHeader() {
  const pages = navigation();
  const header = el("header", { class: "site-header" }, brand(), pages, themeButton());
  pages.style.visibility = "hidden";
  get("/api/network")
    .then(
      ({ lan, host_url }) => !lan || host_url !== undefined,
      () => true,
    )
    .then((isHost) => pages.replaceWith(navigation(isHost)));
  document.body.prepend(header);
  get("/api/health").then(
    ({ demo }) => demo && header.after(drawDemoNotice()),
    () => {},
  );
}
