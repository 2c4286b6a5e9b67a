/** For a stream: parts on a clear background, placed as in ?scores=top-left&turn. With ?sound it sounds and speaks. */

import { query } from "../api.js";
import { byId, el, patch } from "../dom.js";
import { PARTS } from "../overlay/parts.js";
import { makeEntrance, noteCall } from "../play/call.js";
import { join } from "../play/session.js";
import { announce, setLoudness, wakeVoice } from "../play/voice.js";

const PLACES = ["top-left", "top", "top-right", "left", "centre", "right", "bottom-left", "bottom", "bottom-right"];

/** Also takes "Left Top", "topleft" and "top-center".
 * @param {string} text */
function placeOf(text) {
  const words = text.toLowerCase();
  if (!/^(top|bottom|left|right|center|centre|middle|[-_, ])+$/.test(words)) return undefined;
  const place = ["top", "bottom", "left", "right"].filter((side) => words.includes(side)).join("-") || "centre";
  return PLACES.find((known) => known === place);
}

const asked = new Map([...query].map(([name, place]) => [name.toLowerCase(), place]));
const names = [...asked.keys()].filter((name) => Object.hasOwn(PARTS, name));
const chosen = (names.length ? names : ["call"]).map((name) => ({
  name,
  place: placeOf(asked.get(name) || PARTS[name].place),
}));
const misplaced = chosen.find(({ place }) => !place)?.name;
const fault = misplaced && `There is no place “${asked.get(misplaced)}” for ${misplaced}. Use ${PLACES.join(", ")}.`;

join("overlay", {
  hear(screen, before) {
    noteCall(screen, before);
    if (chosen.some(({ name }) => name === "call")) makeEntrance(screen);
    announce(screen, before);
  },
  draw(screen) {
    const places = PLACES.map((place) => {
      const parts = chosen.filter((part) => part.place === place).map(({ name }) => PARTS[name].draw(screen));
      return parts.length > 0 && el("div", { key: place, class: "place", "data-place": place }, ...parts);
    });
    const title = el("h1", { class: "visually-hidden" }, "Rolls and triggers");
    patch(
      byId("app"),
      el("main", null, title, fault && el("p", { class: "notice bad", role: "alert" }, fault), places),
    );
  },
});

setLoudness({ on: query.has("sound") });
// Streaming programs let a page make sound without a tap.
if (query.has("sound")) wakeVoice();
