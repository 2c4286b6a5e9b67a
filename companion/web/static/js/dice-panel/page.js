/** The Dice page: add, name, pair and forget sensor dice. */

import { get } from "../api.js";
import { labelled, submitted } from "../controls.js";
import { byId, el, patch } from "../dom.js";
import { mountHeader } from "../header.js";
import { drawBag } from "./bag.js";
import { act, watch } from "./state.js";

/** @import { Sensors } from "./state.js" */

const addBoard = /** @type {HTMLFormElement} */ (byId("add-board"));
const portField = /** @type {HTMLInputElement} */ (addBoard.elements.namedItem("port"));

/**
 * @param {string | null} text
 * @param {string} tone
 */
function notice(text, tone) {
  return text && el("p", { class: ["notice", tone] }, text);
}

/** @param {Sensors["bluetooth"]} bluetooth */
function drawBluetooth({ searching, trouble, nearby, unusable }) {
  const found = nearby.map(({ id, name }) =>
    el(
      "div",
      { key: id, class: "row" },
      el("span", { class: "grow" }, name),
      el("button", { class: "primary", "aria-label": `Add ${name}`, onclick: () => act("add", { die: id }) }, "Add"),
    ),
  );
  return [
    el("button", { disabled: searching, onclick: () => act("search") }, searching ? "Searching…" : "Search for dice"),
    notice(trouble, "bad"),
    found,
    unusable.map((sentence) => notice(sentence, "warn")),
  ];
}

/** @param {Sensors["boards"][number]} board */
function drawBoard({ port, trouble }) {
  const forget = () => act("forget-board", { port });
  return el(
    "div",
    { key: port, class: "stack" },
    el(
      "div",
      { class: "row" },
      el("span", { class: "grow" }, port),
      !trouble && el("span", { class: "chip good" }, "Listening"),
      el("button", { "aria-label": `Forget ${port}`, onclick: forget }, "Forget"),
    ),
    notice(trouble, "warn"),
  );
}

async function listPorts() {
  /** @type {{ name: string, description: string }[]} */
  const ports = await get("/api/sensors/ports").catch(() => []);
  patch(
    byId("ports"),
    ports.map(({ name, description }) => el("option", { value: name }, description)),
  );
  if (ports.length === 1 && !portField.value) portField.value = ports[0].name;
}

/** @param {string} table */
async function showWebhook(table) {
  /** @type {{ lan: boolean, url: string, key: string | null } | null} */
  const network = await get("/api/network").catch(() => null);
  if (!network?.lan) {
    const command = el("code", null, "doubledice serve --lan");
    patch(byId("webhook"), el("p", null, "Start ", command, " so that your phone can reach this computer."));
    return;
  }
  const address = new URL("/api/pixels", network.url);
  address.searchParams.set("table", table);
  if (network.key) address.searchParams.set("key", network.key);
  const field = el("input", { readonly: true, value: address.href, onfocus: () => field.select() });
  patch(
    byId("webhook"),
    el("p", null, "In the die's profile, add a web request for when it is rolled, in the JSON format."),
    labelled("Its address", field),
  );
}

mountHeader();
portField.onfocus = listPorts;
addBoard.onsubmit = submitted(async (field) => {
  const board = { port: field("port"), baud: Number(field("baud")), kind: field("kind") || null };
  if (await act("add-board", board)) portField.value = "";
});

watch((state, problem) => {
  patch(
    byId("notices"),
    notice(problem, "bad"),
    state?.messages.map((message) => notice(message, "warn")),
  );
  if (!state) return;
  if (byId("panel").hidden) {
    byId("panel").hidden = false;
    listPorts();
    showWebhook(state.table);
  }
  patch(byId("dice"), drawBag(state));
  patch(byId("bluetooth"), drawBluetooth(state.bluetooth));
  patch(byId("boards"), state.boards.map(drawBoard));
});
