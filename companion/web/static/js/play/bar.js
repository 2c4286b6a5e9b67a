/** The top bar of the table screen and of a phone, and the notices under it. */

import { link } from "../api.js";
import { linkButton } from "../controls.js";
import { drawDemoNotice } from "../demo.js";
import { openDialog } from "../dialog.js";
import { el } from "../dom.js";
import { glyph, glyphButton } from "../glyphs.js";
import { brand, navigation, themeButton } from "../header.js";
import { act } from "./act.js";
import { openLog } from "./log.js";
import { openJoin, openMenu } from "./menu.js";
import { currentScreen, session } from "./session.js";
import { openSoundSettings } from "./sound-settings.js";
import { loudness, needsTap } from "./voice.js";

/** @import { Screen, Source } from "../types.js" */

const MOST_CHIPS = 3;
const LOW_BATTERY = 20;

/** @param {Screen} screen */
export function drawBar(screen) {
  const { play, version } = screen;
  const isTable = session.device === "table";
  const invitation = needsTap() && el("span", { key: "tap", class: "chip tap-for-sound" }, "Tap anywhere for sound");
  const sound = glyphButton(loudness().on && !needsTap() ? "sound" : "muted", "Sound", openSoundSettings, {
    key: "sound",
  });
  if (!play && isTable) {
    const tools = el(
      "div",
      { class: "row" },
      invitation,
      drawSources(screen.sources),
      sound,
      glyphButton("phone", "Join by phone", openJoin),
      themeButton(),
    );
    return el("header", { class: "site-header" }, brand(), navigation(), tools);
  }
  return el(
    "header",
    { class: "bar" },
    el("h1", null, play?.title ?? "doubledice"),
    invitation,
    drawSources(screen.sources),
    el(
      "div",
      { class: "tools" },
      glyphButton("undo", "Undo", () => act("undo", { version }), { disabled: !play?.can_undo }),
      glyphButton("redo", "Redo", () => act("redo", { version }), { disabled: !play?.can_redo }),
      glyphButton("list", "What has happened", openLog),
      isTable && glyphButton("phone", "Join by phone", openJoin),
      sound,
      glyphButton("menu", "Menu", openMenu, { key: "menu" }),
    ),
  );
}

/** @param {Source} source */
function health({ status, battery, waiting, dice, testing }) {
  if (status === "error" || status === "offline") return "bad";
  if (testing) return "warn";
  return status === "connecting" || (battery ?? 100) <= LOW_BATTERY || waiting || dice.some((die) => die.low)
    ? "warn"
    : "good";
}

/** @param {Source} source */
function summary({ name, status, battery, waiting, dice, testing }) {
  const details = [
    status !== "online" && status,
    testing && "testing",
    typeof battery === "number" && `${battery}%`,
    dice.some((die) => die.low) && "battery low",
    waiting && `${waiting} waiting`,
  ];
  return [name, ...details].filter(Boolean).join(" · ");
}

/** @param {Source[]} sources */
function drawSources(sources) {
  const ailing = sources.filter((source) => health(source) !== "good");
  const listed = sources.length > MOST_CHIPS ? ailing.slice(0, MOST_CHIPS) : sources;
  const chips = listed.map((source) =>
    el(
      "span",
      { class: ["chip", health(source)] },
      glyph(health(source) === "good" ? "check" : "warning"),
      summary(source),
    ),
  );
  const rest = sources.length - listed.length;
  return el(
    "button",
    { key: "sources", class: "quiet sources", title: "What reads the dice", onclick: openSources },
    chips,
    rest > 0 &&
      el(
        "span",
        { class: "chip" },
        `${rest} ${listed.length ? "more" : "readers"}${ailing.length > listed.length ? "" : " online"}`,
      ),
    !sources.length && el("span", { class: "chip" }, glyph("camera"), "No dice reader"),
  );
}

function openSources() {
  openDialog("What reads the dice", () => {
    const { sources, role } = currentScreen();
    const items = sources.map((source) =>
      el(
        "li",
        null,
        el("b", null, summary(source)),
        el("p", { class: "muted" }, source.message || source.status),
        source.dice.map(({ id, name, link, battery }) =>
          el("p", null, [name ?? id, link, battery !== null && `${battery}%`].filter(Boolean).join(" · ")),
        ),
      ),
    );
    return [
      items.length
        ? el("ul", { class: "stack plain" }, items)
        : el("p", null, "Nothing yet. Until then, type each roll or let the companion roll."),
      el(
        "div",
        { class: "row" },
        role === "host" && linkButton(link("/camera"), glyph("camera"), "Set up a camera"),
        role === "host" && linkButton(link("/dice"), glyph("die"), "Connect sensor dice"),
        session.device === "phone" &&
          linkButton(link("/phone-camera"), glyph("camera"), "Use this phone as the camera"),
      ),
    ];
  });
}

/** @param {Screen} screen */
export function drawNotices({ trouble, demo, role, sources }) {
  return el(
    "div",
    { key: "notices", class: "notices" },
    !session.connected &&
      el(
        "p",
        { key: "lost", class: "notice warn", role: "alert" },
        session.refusal ?? "Reconnecting to the companion. The game is safe; what you see may be out of date.",
      ),
    trouble && el("p", { key: "trouble", class: "notice bad", role: "alert" }, glyph("warning"), trouble),
    sources.some((source) => source.testing) &&
      el(
        "p",
        { key: "testing", class: "notice warn", role: "status" },
        glyph("camera"),
        "The Camera page is open, so throws are only tests. Close it to play.",
      ),
    demo && role === "host" && drawDemoNotice(),
  );
}
