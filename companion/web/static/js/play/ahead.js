/** A run of questions on one screen, such as a battle's forces. Nothing is entered until its last button. */

import { causeOf } from "../api.js";
import { el } from "../dom.js";
import { glyph } from "../glyphs.js";
import { toast } from "../toast.js";
import { act, send } from "./act.js";
import { amountsIn, drawSteppers, drawWrongFields } from "./amounts.js";
import { drawRows } from "./chips.js";
import { buttonGrid, draftOf, optionButton, underMore } from "./form.js";
import { redraw } from "./session.js";

/** @import { Chip, KeyedAnswer, Part, Question, Upcoming } from "../types.js" */
/** @import { Form, Surroundings } from "./form.js" */

const ROOMY = "(min-width: 700px) and (min-height: 520px)";

/**
 * @param {Question} question
 * @param {Surroundings} surroundings
 * @param {(question: Question, surroundings: Surroundings) => Form} formOfOne
 * @returns {Form}
 */
export function oneScreen(question, surroundings, formOfOne) {
  const draft = draftOf({ ...question, ask: `${question.ask} ahead` }, () => ({
    ahead: question.ahead ?? [],
    /** @type {Record<string, any>} By each question's name: an option's value, or what its fields hold. */
    changed: {},
    changes: 0,
    /** How many of those changes `ahead` allows for. */
    heard: 0,
  }));
  /**
   * @param {string} name of a question for numbers, which may not have come up yet
   * @returns {Record<string, number | string>}
   */
  const fieldsOf = (name) => ({
    .../** @type {object} */ (draft.ahead.find((asked) => asked.name === name)?.answer),
    ...draft.changed[name],
  });
  /** @param {Upcoming} asked */
  const held = (asked) => (asked.type === "split" ? fieldsOf(asked.name) : (draft.changed[asked.name] ?? asked.answer));
  /** @param {Upcoming} asked */
  const choice = (asked) => (asked.type === "split" ? amountsIn(asked.parts, held(asked)) : held(asked));
  /** @param {Record<string, unknown>} values by their questions' names */
  const change = async (values) => {
    Object.assign(draft.changed, values);
    const number = ++draft.changes;
    redraw();
    if (draft.ahead.some((each) => each.name in values && !tallied.includes(each.key) && isWrong(each))) return;
    const body = Object.entries(draft.changed).map(([name, value]) => [name, inNumbers(value)]);
    const ahead = await send("/api/ahead", Object.fromEntries(body)).catch((error) => toast(causeOf(error)));
    if (ahead?.[0]?.name !== draft.ahead[0].name || number !== draft.changes) return;
    // A slip leaves the later questions in place, so that nothing moves under the finger that mends it.
    const later = ahead.at(-1).objection ? draft.ahead.filter(({ name }) => !names(ahead).includes(name)) : [];
    Object.assign(draft, { ahead: [...ahead, ...later.map((each) => ({ ...each, objection: null }))], heard: number });
    redraw();
  };
  const tallied = draft.ahead.filter(isTally).flatMap(({ chips }) => Object.keys(chips[0].chips[0].answers).slice(1));
  /** @param {Upcoming} asked */
  const isWrong = (asked) => asked.answer !== null && choice(asked) === null;
  const last = draft.ahead.find((asked) => asked.answer === null);
  const isLegal = !draft.ahead.some((asked) => asked.objection || isWrong(asked));
  /**
   * @param {unknown} [lastChoice]
   * @param {KeyedAnswer[]} [following]
   */
  const submit = async (lastChoice, following = []) => {
    const filled = draft.ahead.filter((asked) => asked.answer !== null);
    const answers = filled.map((asked) => ({ key: asked.key, text: asked.text, choice: choice(asked) }));
    if (last && !last.blind) answers.push({ key: last.key, text: last.text, choice: lastChoice });
    const isDone = await act("answers", { ask: question.ask, answers: [...answers, ...following] });
    const player = surroundings.names?.[last?.seat ?? -1];
    return isDone && last?.blind ? act("answer", { player, choice: lastChoice }) : isDone;
  };
  /** The last change may have brought up a part that this screen has not heard of yet. */
  const finish = async () => {
    if (draft.heard !== draft.changes) await change({});
    if (draft.heard === draft.changes && draft.ahead.every((asked) => choice(asked) !== null)) submit();
  };

  /** @param {Upcoming & { type: "split" }} asked */
  const numbers = (asked) => {
    const fields = fieldsOf(asked.name);
    /** @param {Part[]} parts */
    const steppers = (parts) =>
      parts.length > 0 &&
      drawSteppers(parts, surroundings, fields, (set) => change({ [asked.name]: { ...fields, ...set } }));
    if (!isTally(asked)) return steppers(asked.parts);

    /** @param {Chip} chip */
    const setBy = ({ answers }) =>
      Object.entries(answers).map(([key, set]) => ({ name: asked.name.replace(asked.key, key), set: Object(set) }));
    /** @param {Chip} chip */
    const isHeld = (chip) =>
      setBy(chip).every(({ name, set }) =>
        Object.keys(set).every((part) => String(fieldsOf(name)[part] ?? 0) === String(set[part])),
      );
    const rows = drawRows(asked.chips, surroundings.game, (chip) => ({
      "aria-pressed": isHeld(chip),
      onclick: () =>
        change(Object.fromEntries(setBy(chip).map(({ name, set }) => [name, { ...fieldsOf(name), ...set }]))),
    }));
    const chips = asked.chips.flatMap((row) => row.chips);
    const keys = Object.keys(chips[0].answers);
    if (keys.length > 1) return [el("p", { class: "muted small" }, `Tap ${keys.join(" + ")}.`), rows];

    /**
     * @param {Chip[]} some
     * @param {Part} part
     */
    const give = (some, part) => some.some((chip) => part.key in setBy(chip)[0].set);
    const open = matchMedia(ROOMY).matches ? asked.parts.filter((part) => !give(chips, part)) : [];
    const folded = asked.parts.filter((part) => !open.includes(part));
    // A remembered number must never count unseen.
    const unseen = folded.filter((part) => Number(fields[part.key]) && !give(chips.filter(isHeld), part));
    const summary = unseen.map(({ key, label }) => `${label} ${fields[key]}`).join(", ");
    return [rows, steppers(open), underMore(steppers(folded), summary)];
  };
  /** @param {Upcoming} asked */
  const controls = (asked) => {
    if (asked === last) {
      const ask = `${question.ask} ${asked.name} ${asked.blind ? draft.heard : ""}`;
      return formOfOne({ ...asked, ask, submit }, surroundings).controls;
    }
    if (asked.type === "split") return [numbers(asked), drawWrongFields(asked.parts, held(asked))];
    const buttons = asked.options.map((option) => {
      const isChosen = JSON.stringify(option.value) === JSON.stringify(held(asked));
      const onclick = async () => {
        await change({ [asked.name]: option.value });
        document.querySelector(".one-screen .last")?.scrollIntoView({ block: "nearest" });
      };
      return optionButton(option, surroundings, { "aria-pressed": isChosen, onclick });
    });
    return buttonGrid(buttons);
  };
  const shown = draft.ahead.filter(({ key, objection }) => key !== "menu" && (objection || !tallied.includes(key)));
  const sections = shown.map((asked) =>
    el(
      "fieldset",
      {
        key: asked.name,
        "data-question": asked.name,
        class: asked === last && "last",
        disabled: asked === last && !(isLegal && (!asked.blind || draft.heard === draft.changes)),
      },
      el("legend", null, asked.blind && `${surroundings.names?.[asked.seat ?? -1]}: `, asked.text),
      asked.blind && el("p", { class: "hint" }, glyph("lock"), "Everyone else, look away."),
      controls(asked),
      asked.objection && el("p", { class: "notice warn", role: "status" }, asked.objection),
    ),
  );
  const done = { class: "primary confirm", disabled: !isLegal, onclick: finish };
  if (draft.ahead[0].key === "menu") {
    const opened = el("div", { class: "one-screen in-menu" }, sections, el("button", done, entryOf(draft.ahead[0])));
    const menu = formOfOne({ ...question, ahead: [] }, surroundings).controls;
    return { controls: [opened, el("div", { class: "stack" }, menu)] };
  }
  return {
    hasHeadings: true,
    controls: [
      el("div", { class: ["one-screen", shown.length > 1 && "wide"] }, sections),
      !last && el("div", { class: "choices" }, el("button", done, "Done")),
    ],
  };
}

/** @param {Upcoming[]} ahead */
function names(ahead) {
  return ahead.map(({ name }) => name);
}

/**
 * Fields hold text.
 * @param {unknown} value
 */
function inNumbers(value) {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([part, field]) => [part, Number(field)]));
}

/** @param {Question} asked */
export function isTally({ chips }) {
  return chips?.[0]?.tallies ?? false;
}

/**
 * The label of the entry whose questions the menu shows.
 * @param {Upcoming} menu
 */
function entryOf(menu) {
  return menu.type === "pick_one" && menu.options.find(({ value }) => value === menu.answer)?.label;
}
