/** The forms for picking one thing, several, or an order. */

import { el } from "../dom.js";
import { drawChips } from "./chips.js";
import { answer, buttonGrid, bySpot, draftOf, hint, optionButton, span, underMore } from "./form.js";
import { redraw } from "./session.js";

/** @import { Option, PickOne, PickSeveral } from "../types.js" */
/** @import { Form, Surroundings } from "./form.js" */

const LONGEST_SUGGESTION = 60;
const MOST_NAMED_SPOTS = 6;

/**
 * A price such as the "2 AP" of "Sail here (2 AP)".
 * @param {Option} option
 */
function price(option) {
  return /\((\d[^()]{0,5})\)$/.exec(option.label)?.[1];
}

/**
 * Where a few places on the board are to be told apart by their words, each gets a button too.
 * @param {Map<string, Option[]>} placed
 * @param {Surroundings} surroundings
 */
function namedSpots(placed, { onBoard }) {
  const options = [...placed].flatMap(([id, here]) => (onBoard?.has(id) ? here : []));
  const areDistinct = new Set(options.map(({ label }) => label)).size === options.length;
  return areDistinct && options.length > 1 && options.length <= MOST_NAMED_SPOTS ? options : [];
}

/**
 * @param {PickOne} question
 * @param {Surroundings} surroundings
 * @returns {Form}
 */
export function pickOne(question, surroundings) {
  const draft = draftOf(question, () => ({ opened: "" }));
  const { placed, loose } = bySpot(question.options, surroundings);
  const spots = new Map(
    [...placed].map(([id, options]) => {
      const label = options.map((option) => option.label).join(", or ");
      const spot =
        options.length > 1 ? { label, picked: draft.opened === id } : { label, hint: label, tag: price(options[0]) };
      return [id, spot];
    }),
  );
  /**
   * @param {Option} option
   * @param {boolean} isPrimary
   */
  const button = (option, isPrimary) =>
    optionButton(option, surroundings, {
      class: isPrimary && "primary",
      onclick: () => answer(question, option.value),
    });
  const opened = placed.get(draft.opened) ?? [];
  const more = loose.filter((option) => option.tucked_away).map((option) => button(option, false));
  const isOnlyWay = question.options.length === 1 && !question.roll;
  return {
    spots,
    tap(id) {
      const options = placed.get(id) ?? [];
      if (options.length === 1) answer(question, options[0].value);
      draft.opened = options.length > 1 && draft.opened !== id ? id : "";
      redraw();
      if (draft.opened) /** @type {HTMLElement | null} */ (document.querySelector(".choices .primary"))?.focus();
    },
    controls: [
      placed.size > 0 && hint(opened.length ? "Choose what to do there." : "Tap anything marked in gold."),
      buttonGrid(opened.map((option) => button(option, true))),
      !opened.length && buttonGrid(namedSpots(placed, surroundings).map((option) => button(option, false))),
      buttonGrid(loose.filter((option) => !option.tucked_away).map((option) => button(option, isOnlyWay))),
      drawChips(question, surroundings.game, null),
      more.length > 0 && underMore(buttonGrid(more)),
    ],
  };
}

/**
 * @param {PickSeveral} question
 * @param {Surroundings} surroundings
 * @returns {Form}
 */
export function pickSeveral(question, surroundings) {
  const { options, least, most, suggested } = question;
  const isOrder = question.type === "order";
  const ticked = surroundings.isQuick && !isOrder ? (suggested ?? []) : [];
  const draft = draftOf(question, () => ({ picked: ticked.map((value) => JSON.stringify(value)) }));
  const byValue = new Map(options.map((option) => [JSON.stringify(option.value), option]));
  const picked = draft.picked.flatMap((value) => byValue.get(value) ?? []);
  const { placed, loose } = bySpot(options, surroundings);

  /** @param {Option[]} next */
  const pick = (next) => {
    draft.picked = next.map((option) => JSON.stringify(option.value));
    if (isOrder && surroundings.isQuick && next.length === options.length - 1) {
      const whole = [...next, ...options.filter((option) => !next.includes(option))];
      answer(
        question,
        whole.map((option) => option.value),
      );
    }
    redraw();
  };
  /** Each tap takes one more of the options on a spot, and the tap after the last puts them all back.
   * @param {Option[]} group */
  const toggle = (group) => {
    const free = group.find((option) => !picked.includes(option));
    const others = picked.filter((option) => !group.includes(option));
    if (free && picked.length < most) pick([...picked, free]);
    else if (free && others.length === picked.length) pick([...picked.slice(0, -1), free]);
    else pick(others);
  };

  const spots = new Map(
    [...placed].map(([id, group]) => {
      const taken = group.filter((option) => picked.includes(option));
      const places = taken.map((option) => picked.indexOf(option) + 1).join(",");
      const tag = isOrder ? places : taken.length > 1 ? `×${taken.length}` : "";
      return [id, { label: group[0].label, picked: taken.length > 0, tag: tag || undefined }];
    }),
  );
  const buttons = loose.map((option) => {
    const place = picked.indexOf(option) + 1;
    const lead = place ? (isOrder ? `${place}. ` : "✓ ") : "";
    return optionButton(option, surroundings, { "aria-pressed": place > 0, onclick: () => toggle([option]) }, lead);
  });

  const proposal = (suggested ?? []).map((value) => byValue.get(JSON.stringify(value))?.label).join(", ");
  const offersProposal = proposal !== "" && !picked.length;
  const values = picked.map((option) => option.value);
  const confirm = {
    key: "confirm",
    class: ["confirm", !offersProposal && "primary"],
    disabled: picked.length < least,
    onclick: () => answer(question, values),
  };
  const next = question.places?.[picked.length];
  const sofar = picked.map(({ label }, place) => [question.places?.[place], label].filter(Boolean).join(": "));
  const task = isOrder
    ? "Tap them in order"
    : `Tap ${least ? span(least, most) : "those you want"}${placed.size ? ", marked in gold" : ""}`;
  return {
    spots,
    tap: (id) => toggle(placed.get(id) ?? []),
    controls: [
      next && el("p", { key: "next", role: "status" }, "Tap the one for ", el("b", null, next), "."),
      most > 0 && (picked.length > 0 || !next) && hint(picked.length ? sofar.join(", ") : `${task}.`),
      buttonGrid(buttons),
      el(
        "div",
        { class: "choices" },
        offersProposal &&
          el(
            "button",
            { class: "primary", onclick: () => answer(question, suggested) },
            proposal.length > LONGEST_SUGGESTION ? "Choose for me" : proposal,
          ),
        picked.length > 0 && el("button", { onclick: () => pick([]) }, "Clear"),
        el(
          "button",
          confirm,
          least === most && most > 0
            ? `Done: ${picked.length} of ${most}`
            : picked.length || least || !most
              ? "Done"
              : "None",
        ),
      ),
    ],
  };
}
