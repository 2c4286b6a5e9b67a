/** A phone as the camera: a photo of each throw, or a live view on a secure page. */

import { get, link, pause, post, request, uniqueId } from "../api.js";
import { byId } from "../dom.js";
import { mountHeader } from "../header.js";
import { part, say, showThrow } from "./page.js";

const FRAME_MILLISECONDS = 90;
const FRAME_PIXELS = 1280;

const view = part("view", HTMLVideoElement);
const photo = part("photo", HTMLInputElement);
const take = part("take", HTMLButtonElement);
const live = part("live", HTMLButtonElement);
const canvas = document.createElement("canvas");

/** @type {MediaStream | null} */
let stream = null;

/** @param {{message: string | null, last_throw: import("./page.js").Throw | null}} answer */
function show(answer) {
  say("problem", "");
  say("advice", answer.message ?? "");
  showThrow(answer.last_throw);
}

/**
 * @param {string} path
 * @param {Blob} picture
 */
async function send(path, picture) {
  show(await (await request(path, { method: "POST", body: picture })).json());
}

async function sendPhoto() {
  const file = photo.files?.[0];
  if (!file) return;
  take.disabled = true;
  show({ message: "Reading…", last_throw: null });
  try {
    await send("/api/camera/phone/snapshot", file);
  } catch (error) {
    say("advice", "");
    say("problem", error);
  }
  take.disabled = false;
  photo.value = "";
}

/** @returns {Promise<Blob | null>} */
function frame() {
  const scale = Math.min(1, FRAME_PIXELS / Math.max(view.videoWidth, view.videoHeight));
  canvas.width = Math.round(scale * view.videoWidth);
  canvas.height = Math.round(scale * view.videoHeight);
  canvas.getContext("2d")?.drawImage(view, 0, 0, canvas.width, canvas.height);
  return new Promise((resolve) => canvas.toBlob(resolve, "image/jpeg", 0.85));
}

/**
 * One frame is on its way at a time, so a slow network lowers the rate and never builds a queue.
 * @param {MediaStream} mine
 */
async function sendFrames(mine) {
  const sender = uniqueId();
  while (stream === mine) {
    const spaced = pause(FRAME_MILLISECONDS);
    try {
      const picture = document.hidden ? null : await frame();
      if (picture) await send(link("/api/camera/phone/frame", { sender }), picture);
    } catch (error) {
      say("problem", error);
      await pause(1000);
    }
    await spaced;
  }
  await post(link("/api/camera/phone/stop", { sender }), {}).catch(() => null);
}

/** @param {MediaStream | null} next */
function useStream(next) {
  for (const track of stream?.getTracks() ?? []) track.stop();
  stream = view.srcObject = next;
  view.hidden = !next;
  byId("photo-way").hidden = Boolean(next);
  live.textContent = next ? "Stop the live view" : "Start the live view";
}

async function startLive() {
  live.disabled = true;
  try {
    const video = { facingMode: "environment", width: { ideal: 1280 }, height: { ideal: 720 } };
    const mine = await navigator.mediaDevices.getUserMedia({ video });
    useStream(mine);
    // A phone that slept may have taken the camera away.
    mine.getVideoTracks()[0].addEventListener("ended", () => {
      useStream(null);
      say("problem", "The phone has stopped its camera. Start the live view again.");
    });
    await view.play();
    keepAwake();
    sendFrames(mine);
  } catch (error) {
    useStream(null);
    const isDenied = error instanceof DOMException && error.name === "NotAllowedError";
    say(
      "problem",
      isDenied
        ? "Allow the camera for this page in the browser's settings."
        : "The camera cannot be opened. Close other apps that use it.",
    );
  }
  live.disabled = false;
}

function keepAwake() {
  if (!stream || document.hidden) return;
  navigator.wakeLock?.request("screen").catch(() => null);
  view.play().catch(() => null);
}

async function offerLive() {
  if (navigator.mediaDevices) {
    live.hidden = false;
    return;
  }
  /** @type {{https_url: string | null}} */
  const { https_url: secure } = await get("/api/network");
  byId(secure ? "guide" : "needs-lan").hidden = false;
  if (!secure) return;
  const address = new URL(secure);
  const query = Object.fromEntries(address.searchParams);
  part("secure", HTMLAnchorElement).href = new URL(link("/phone-camera", query), address).href;
}

mountHeader();
take.addEventListener("click", () => photo.click());
photo.addEventListener("change", sendPhoto);
live.addEventListener("click", () => (stream ? useStream(null) : startLive()));
document.addEventListener("visibilitychange", keepAwake);
offerLive().catch((error) => say("problem", error));
