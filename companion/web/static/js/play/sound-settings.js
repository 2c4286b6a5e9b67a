/** The dialog for sound, speech, volume and a group's own recordings. */

import { causeOf } from "../api.js";
import { openDialog } from "../dialog.js";
import { el, typed } from "../dom.js";
import { glyphButton } from "../glyphs.js";
import { toast } from "../toast.js";
import { redraw, session } from "./session.js";
import { hasOwnSound, playSound, setOwnSound } from "./sounds.js";
import { loudness, setLoudness } from "./voice.js";

export function openSoundSettings() {
  openDialog("Sound", () => {
    const { on, speech, volume } = loudness();
    const { game } = session;
    const triggers = Object.entries(game?.minigames ?? {});
    /** @param {Event} event */
    const setVolume = (event) => setLoudness({ volume: Number(typed(event)) });
    const tryOut = () => playSound("chime", loudness().volume);
    const slider = { type: "range", min: 0.05, max: 1, step: 0.05, value: String(volume) };
    return [
      tick("Sound on this device", on, () => setLoudness({ on: !on })),
      tick("Speak the announcements", speech, () => setLoudness({ speech: !speech })),
      el("label", { class: "field" }, "Volume", el("input", { ...slider, oninput: setVolume, onchange: tryOut })),
      triggers.length > 0 &&
        el(
          "details",
          null,
          el("summary", null, "Your own sounds"),
          triggers.map(([id, miniGame]) => ownSound(`${game?.id}.${id}`, miniGame)),
        ),
    ];
  });
}

/**
 * @param {string} label
 * @param {boolean} checked
 * @param {() => void} onchange
 */
function tick(label, checked, onchange) {
  return el("label", { class: "check" }, el("input", { type: "checkbox", checked, onchange }), label);
}

/**
 * @param {string} trigger
 * @param {import("../types.js").MiniGame} miniGame
 */
function ownSound(trigger, { title, sound }) {
  const play = () => playSound(sound, loudness().volume, trigger);
  /** @param {File | null} file */
  const keep = (file) =>
    setOwnSound(trigger, file)
      .then(play, (error) => toast(causeOf(error)))
      .then(redraw);
  const choose = () => {
    const picker = el("input", { type: "file", accept: "audio/*", onchange: () => keep(picker.files?.[0] ?? null) });
    picker.click();
  };
  return el(
    "div",
    { class: "row", role: "group", "aria-label": title },
    el("span", { class: "grow" }, title),
    glyphButton("sound", "Play", play),
    hasOwnSound(trigger)
      ? el("button", { onclick: () => keep(null) }, "Remove mine")
      : el("button", { onclick: choose }, "Choose a file"),
  );
}
