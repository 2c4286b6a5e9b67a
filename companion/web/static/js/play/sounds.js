/** A sound for each kind of trigger, made on the spot, or the user's own recording. */

import { recall, remember } from "../prefs.js";

const MAX_OWN_SOUND_BYTES = 500_000;

/**
 * @typedef {[wave: OscillatorType | "noise", at: number, seconds: number, hertz: number, endHertz?: number]} Note
 *   Noise is filtered around its frequency.
 */

/**
 * @param {OscillatorType} wave
 * @param {number} apart
 * @param {number} seconds
 * @param {number[]} pitches
 * @returns {Note[]}
 */
function run(wave, apart, seconds, pitches) {
  return pitches.map((hertz, place) => [wave, place * apart, seconds, hertz]);
}

/** @type {Record<string, Note[]>} */
const SOUNDS = {
  storm: [
    ["noise", 0, 1.4, 250, 1400],
    ["noise", 0.5, 1.5, 1200, 200],
    ["sine", 0.1, 1.6, 70, 40],
  ],
  horn: [...run("sawtooth", 0, 0.35, [147, 220]), ["sawtooth", 0.35, 1.1, 196], ["sawtooth", 0.35, 1.1, 294]],
  doom: [
    ["sawtooth", 0, 2, 82, 55],
    ["triangle", 0, 2, 116, 78],
    ["sine", 0.2, 1.7, 233, 165],
  ],
  splash: [
    ["sine", 0, 0.15, 300, 900],
    ["noise", 0.05, 0.8, 2800, 500],
    ["sine", 0.45, 0.12, 500, 1300],
  ],
  drum: [0, 0.2, 0.4, 0.5, 0.7].map((at) => ["sine", at, 0.3, 190, 55]),
  clash: [["noise", 0, 0.5, 5000, 3000], ...run("square", 0.02, 0.5, [1244, 1865]), ["noise", 0.28, 0.7, 4200, 2500]],
  chime: run("sine", 0.13, 0.9, [784, 988, 1319]),
  sonar: run("sine", 0.65, 1.1, [1175, 1175]),
  shout: [
    ["sawtooth", 0, 0.25, 260, 420],
    ["sawtooth", 0.28, 0.55, 440, 300],
    ["noise", 0.28, 0.5, 1100, 800],
  ],
  fanfare: [...run("triangle", 0.14, 0.22, [392, 523, 659]), ["triangle", 0.42, 1, 784], ["triangle", 0.42, 1, 523]],
  roll: [
    ["noise", 0, 0.05, 1800],
    ["noise", 0.07, 0.05, 1400],
  ],
  query: run("sine", 0.14, 0.2, [440, 587]),
};

/** How loud each kind of wave is played, so that all seem alike. */
const LOUDNESS = { sine: 0.4, triangle: 0.35, sawtooth: 0.12, square: 0.07, noise: 0.9, custom: 0 };

/** @type {AudioContext | undefined} */
let audio;
/** @type {GainNode | undefined} */
let playing;

/** Browsers allow this only during a tap. */
export function wakeSounds() {
  audio ??= new AudioContext();
  if (audio.state !== "running") audio.resume();
}

/**
 * Plays a sound, cutting off the one before.
 * @param {string} name
 * @param {number} volume 0 to 1
 * @param {string} [trigger] played instead if the user has a recording for it
 */
export async function playSound(name, volume, trigger = "") {
  if (!audio) return;
  playing?.disconnect();
  const out = new GainNode(audio, { gain: volume });
  out.connect(audio.destination);
  playing = out;
  const own = recall(`sound.${trigger}`, "");
  if (own) playRecording(await decoded(own), out);
  else for (const note of SOUNDS[name] ?? SOUNDS.chime) playNote(note, out);
}

/**
 * @param {Note} note
 * @param {GainNode} out
 */
function playNote([wave, at, seconds, hertz, endHertz = hertz], out) {
  const { context } = out;
  const [start, end] = [context.currentTime + at, context.currentTime + at + seconds];
  const envelope = new GainNode(context, { gain: 0 });
  envelope.gain.setValueAtTime(0, start);
  envelope.gain.linearRampToValueAtTime(LOUDNESS[wave], start + (seconds > 1.2 ? 0.3 : 0.01));
  envelope.gain.exponentialRampToValueAtTime(0.005, end);

  const tone =
    wave === "noise"
      ? new BiquadFilterNode(context, { type: "bandpass" })
      : new OscillatorNode(context, { type: wave });
  const source = tone instanceof OscillatorNode ? tone : noise(context, seconds);
  if (source !== tone) source.connect(tone);
  tone.frequency.setValueAtTime(hertz, start);
  tone.frequency.exponentialRampToValueAtTime(endHertz, end);
  tone.connect(envelope).connect(out);
  source.start(start);
  source.stop(end);
}

/**
 * @param {BaseAudioContext} context
 * @param {number} seconds
 */
function noise(context, seconds) {
  const buffer = context.createBuffer(1, Math.ceil(seconds * context.sampleRate), context.sampleRate);
  const samples = buffer.getChannelData(0);
  for (let place = 0; place < samples.length; place++) samples[place] = Math.random() * 2 - 1;
  return new AudioBufferSourceNode(context, { buffer });
}

/**
 * Brings a recording to the same peak as the other sounds.
 * @param {AudioBuffer} buffer
 * @param {GainNode} out
 */
function playRecording(buffer, out) {
  const peak = buffer.getChannelData(0).reduce((most, sample) => Math.max(most, Math.abs(sample)), 0.05);
  const source = new AudioBufferSourceNode(out.context, { buffer });
  source.connect(new GainNode(out.context, { gain: 0.6 / peak })).connect(out);
  source.start();
}

/** @param {string} base64 */
function decoded(base64) {
  const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
  return new OfflineAudioContext(1, 1, 44100).decodeAudioData(bytes.buffer);
}

/** @param {string} trigger */
export function hasOwnSound(trigger) {
  return recall(`sound.${trigger}`, "") !== "";
}

/**
 * Keeps a recording for a trigger in this browser, or with null forgets it. Throws with the cause if it cannot.
 * @param {string} trigger
 * @param {File | null} file
 */
export async function setOwnSound(trigger, file) {
  let base64 = "";
  if (file) {
    if (file.size > MAX_OWN_SOUND_BYTES) throw new Error(`Choose a sound of at most ${MAX_OWN_SOUND_BYTES / 1000} kB.`);
    base64 = btoa(Array.from(new Uint8Array(await file.arrayBuffer()), (byte) => String.fromCharCode(byte)).join(""));
    await decoded(base64).catch(() => {
      throw new Error(`This browser cannot play ${file.name}. Try an MP3 or WAV file.`);
    });
  }
  if (!remember(`sound.${trigger}`, base64))
    throw new Error("This browser has no room to keep that sound for next time.");
}
