/** What is needed now and then: joining by phone, the rules, seats, and leaving the game. */

import { causeOf, get, link } from "../api.js";
import { linkButton } from "../controls.js";
import { startOwnGame } from "../demo.js";
import { confirmed, openDialog } from "../dialog.js";
import { el } from "../dom.js";
import { glyph } from "../glyphs.js";
import { navigation } from "../header.js";
import { recall, remember } from "../prefs.js";
import { switchTheme } from "../theme.js";
import { toast } from "../toast.js";
import { act } from "./act.js";
import { guide } from "./coach.js";
import { openKeypad } from "./keypad.js";
import { openReadings } from "./keys.js";
import { drawSeats, ownSeatEntries } from "./seats.js";
import { currentScreen, redraw, session } from "./session.js";

export async function openJoin() {
  const network = await get("/api/network").catch((error) => toast(causeOf(error)));
  if (!network) return;
  openDialog("Join by phone", () => {
    if (!network.join_url) {
      return [
        el("p", null, "For now only this computer can reach the table. To let phones in, start it again with:"),
        el("p", null, el("code", null, "doubledice serve --lan")),
        el(
          "p",
          null,
          "The game will go on where it stands. Without phones, this screen shows secrets to one player at a time.",
        ),
      ];
    }
    const { play } = currentScreen();
    return [
      el("p", null, "Scan this with a phone on the same Wi-Fi, then tap your name."),
      el("img", { class: "qr", src: link("/api/join.svg"), alt: "QR code of the link below" }),
      el("p", { class: "small" }, el("code", null, network.join_url)),
      play && drawSeats(play),
    ];
  });
}

export function openMenu() {
  openDialog("Menu", (close) => {
    const { play, version, role, seat, demo } = currentScreen();
    const isTable = session.device === "table";
    /**
     * @param {import("../dom.js").Child} label
     * @param {() => unknown} action
     */
    const entry = (label, action) => {
      const onclick = () => {
        close();
        action();
      };
      return el("button", { onclick }, label);
    };
    /** @param {string} label */
    const agree = async (label) =>
      (await confirmed(label, el("p", null, "Does everyone agree to end the game now?"), "End the game")) &&
      act("agree", { version });
    const { agreement } = play ?? {};
    return [
      el(
        "div",
        { class: "choices" },
        play && linkButton(link("/guide", { game: play.game, play: play.id }), glyph("book"), "How to play"),
        play && isTable && linkButton(link("/print", { game: play.game }), glyph("print"), "Print and play"),
        play &&
          !play.result &&
          session.game?.has_steps &&
          entry([glyph("book"), "Guide me"], () => guide(currentScreen(), true)),
        entry([glyph("keypad"), "Type a roll"], () => openKeypad()),
        play &&
          !play.result &&
          entry([glyph("bars"), `${recall("sums", false) ? "Hide" : "Show"} the sums`], switchSums),
        entry([glyph("sound"), "Read out, and keys"], openReadings),
        entry([glyph("theme"), "Light or dark"], switchTheme),
        document.fullscreenEnabled && entry("Full screen", switchFullScreen),
        !isTable && linkButton(link("/phone-camera"), glyph("camera"), "Be the camera"),
        !isTable && seat !== null && play && ownSeatEntries(play, play.players[seat]).map((own) => entry(...own)),
        !isTable && seat !== null && entry("Stop using this phone", () => act("stand")),
        !isTable && seat === null && play && !play.result && linkButton(link("/phone"), "Take a seat"),
        isTable && agreement && !play?.result && entry(agreement, () => agree(agreement)),
        isTable &&
          (demo
            ? entry("Start my own game", startOwnGame)
            : entry("Save and choose another game", () => act("shelve"))),
      ),
      play && isTable && [el("h3", null, "Players"), drawSeats(play)],
      role === "host" && navigation(),
    ];
  });
}

function switchSums() {
  remember("sums", !recall("sums", false));
  redraw();
}

function switchFullScreen() {
  return document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen();
}
