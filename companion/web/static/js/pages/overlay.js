/** For a stream: rolls and triggers on a clear background. With ?sound it sounds and speaks too. */

import { query } from "../api.js";
import { byId, el, patch } from "../dom.js";
import { drawCall, makeEntrance, noteCall } from "../play/call.js";
import { join } from "../play/session.js";
import { announce, setLoudness, wakeVoice } from "../play/voice.js";

join("overlay", {
  hear(screen, before) {
    noteCall(screen, before);
    makeEntrance(screen);
    announce(screen, before);
  },
  draw(screen) {
    const title = el("h1", { class: "visually-hidden" }, "Rolls and triggers");
    patch(byId("app"), el("main", null, title, (screen.play || screen.rolls.length > 0) && drawCall(screen, null)));
  },
});

setLoudness({ on: query.has("sound") });
// Streaming programs let a page make sound without a tap.
if (query.has("sound")) wakeVoice();
