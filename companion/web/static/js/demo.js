/** The demo keeps nothing. Leaving it starts the companion again, on the user's own data. */

import { causeOf, get, link, pause, post } from "./api.js";
import { linkButton } from "./controls.js";
import { el } from "./dom.js";
import { glyph } from "./glyphs.js";
import { toast } from "./toast.js";

const RESTART_MS = 60_000;
const ASK_EVERY_MS = 200;

export async function leaveDemo() {
  await post("/api/demo/leave", {});
  for (const deadline = Date.now() + RESTART_MS; Date.now() < deadline; ) {
    if ((await get("/api/health").catch(() => null))?.demo === false) return;
    await pause(ASK_EVERY_MS);
  }
  throw new Error("The companion did not start again. Run doubledice on the computer.");
}

export function startOwnGame() {
  toast("Leaving the demo…");
  // The new server can fill this page a moment before it is replaced, and whatever was tapped then would be lost.
  document.body.inert = true;
  leaveDemo().then(
    () => location.assign(link("/")),
    (error) => {
      document.body.inert = false;
      toast(causeOf(error));
    },
  );
}

export function drawDemoNotice() {
  return el(
    "aside",
    { key: "demo", class: "notice row", "aria-label": "Demo" },
    el("span", { class: "grow" }, "This is a demo: sample pictures stand in for a camera, and nothing is kept."),
    el("button", { class: "primary", onclick: startOwnGame }, "Start my own game"),
    location.pathname !== "/camera" && linkButton(link("/camera"), glyph("camera"), "Use my camera"),
  );
}
