/** The dialog for sound, speech, the voice, volume and a group's own recordings. */

import { causeOf } from "../api.js";
import { labelled, select, tick } from "../controls.js";
import { openDialog } from "../dialog.js";
import { el, typed } from "../dom.js";
import { glyphButton } from "../glyphs.js";
import { toast } from "../toast.js";
import { redraw, session } from "./session.js";
import { hasOwnSound, playSound, setOwnSound } from "./sounds.js";
import { loudness, setLoudness, speak, voicesFor } from "./voice.js";

const LANGUAGES = new Intl.DisplayNames("en", { type: "language" });

export function openSoundSettings() {
  openDialog("Sound", () => {
    const { on, speech, rolls, volume, speed } = loudness();
    const { game } = session;
    const triggers = Object.entries(game?.minigames ?? {});
    /** @param {Event} event */
    const setVolume = (event) => setLoudness({ volume: Number(typed(event)) });
    const tryOut = () => playSound("chime", loudness().volume);
    /** @param {Event} event */
    const setSpeed = (event) => setLoudness({ speed: Number(typed(event)) });
    const pace = {
      type: "range",
      min: 0.5,
      max: 2.5,
      step: 0.1,
      value: String(speed),
      "aria-valuetext": `${speed} times`,
    };
    const slider = { type: "range", min: 0.05, max: 1, step: 0.05, value: String(volume) };
    return [
      tick("Sound on this device", on, () => setLoudness({ on: !on })),
      tick("Speak the announcements", speech, () => setLoudness({ speech: !speech })),
      tick("Speak every roll too", rolls, () => setLoudness({ rolls: !rolls })),
      labelled("Volume", el("input", { ...slider, oninput: setVolume, onchange: tryOut })),
      labelled("Speed", el("input", { ...pace, oninput: setSpeed, onchange: () => tryVoice("en") })),
      [...new Set(["en", game?.language ?? "en"])].map(chooseVoice),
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

/** @param {string} language */
function tryVoice(language) {
  speak([{ text: language === "en" ? "Ann rolls 5 over 2." : "1, 2, 3", language }]);
}

/** @param {string} language */
function chooseVoice(language) {
  const [voices, chosen] = [voicesFor(language), loudness().voices];
  const name = LANGUAGES.of(language);
  if (!voices.length) return el("p", { class: "muted small" }, `This browser lists no voice for ${name}.`);
  /** @param {Event} event */
  const onchange = (event) => {
    setLoudness({ voices: { ...chosen, [language]: typed(event) } });
    tryVoice(language);
  };
  const value = voices.some(({ voiceURI }) => voiceURI === chosen[language]) ? chosen[language] : "";
  const choices = voices.map(({ voiceURI, name, localService }) => [
    voiceURI,
    localService ? name : `${name} (needs the internet)`,
  ]);
  return labelled(`Voice for ${name}`, select({ value, onchange }, [["", "The usual one"], ...choices]));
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
