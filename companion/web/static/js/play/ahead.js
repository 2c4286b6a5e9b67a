/** A run of questions on one screen, such as a battle's forces. Nothing is entered until its last button. */

import { causeOf, post } from "../api.js";
import { el } from "../dom.js";
import { toast } from "../toast.js";
import { act } from "./act.js";
import { amountsIn, drawWrongFields, stepper } from "./amounts.js";
import { buttonGrid, draftOf, optionButton } from "./form.js";
import { redraw } from "./session.js";

/** @import { Question, Upcoming } from "../types.js" */
/** @import { Form, Surroundings } from "./form.js" */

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
  }));
  /** @param {Upcoming} asked */
  const held = (asked) => draft.changed[asked.name] ?? asked.answer;
  /** @param {Upcoming} asked */
  const choice = (asked) => (asked.type === "split" ? amountsIn(asked.parts, held(asked)) : held(asked));
  /**
   * @param {Upcoming} asked
   * @param {unknown} value
   */
  const change = async (asked, value) => {
    draft.changed[asked.name] = value;
    const number = ++draft.changes;
    redraw();
    if (choice(asked) === null) return;
    const drafted = draft.ahead.filter((each) => each.name in draft.changed && choice(each) !== null);
    const body = { ...draft.changed, ...Object.fromEntries(drafted.map((each) => [each.name, choice(each)])) };
    const ahead = await post("/api/ahead", body).catch((error) => toast(causeOf(error)));
    if (ahead?.[0]?.name === draft.ahead[0].name && number === draft.changes) draft.ahead = ahead;
    redraw();
  };
  const filled = draft.ahead.filter((asked) => asked.answer !== null);
  const last = draft.ahead.find((asked) => asked.answer === null);
  const isLegal = filled.every((asked) => choice(asked) !== null);
  /** @param {unknown} [lastChoice] */
  const submit = (lastChoice) => {
    const given = filled.map((asked) => ({ key: asked.key, text: asked.text, choice: choice(asked) }));
    const answers = last ? [...given, { key: last.key, text: last.text, choice: lastChoice }] : given;
    return act("answers", { ask: question.ask, answers });
  };

  /** @param {Upcoming} asked */
  const controls = (asked) => {
    if (asked === last)
      return formOfOne({ ...asked, ask: `${question.ask} ${asked.name}`, submit }, surroundings).controls;
    if (asked.type === "split") {
      const fields = held(asked);
      const steppers = asked.parts.map((part) =>
        stepper(part, surroundings, fields[part.key] ?? 0, (amount) =>
          change(asked, { ...fields, [part.key]: amount }),
        ),
      );
      return [
        el("div", { class: "steppers" }, steppers),
        choice(asked) === null && drawWrongFields(asked.parts, fields),
      ];
    }
    const buttons = asked.options.map((option) => {
      const isChosen = JSON.stringify(option.value) === JSON.stringify(held(asked));
      const props = { "aria-pressed": isChosen, onclick: () => change(asked, option.value) };
      return optionButton(option, surroundings, props);
    });
    return buttonGrid(buttons);
  };
  const sections = draft.ahead.map((asked) =>
    el(
      "fieldset",
      { key: asked.name, class: asked === last && "last", disabled: asked === last && !isLegal },
      el("legend", null, asked.text),
      controls(asked),
      asked.objection && el("p", { class: "notice warn", role: "status" }, asked.objection),
    ),
  );
  const done = { class: "primary confirm", disabled: !isLegal, onclick: () => submit() };
  return {
    hasHeadings: true,
    controls: [
      el("div", { class: "one-screen" }, sections),
      !last && el("div", { class: "choices" }, el("button", done, "Done")),
    ],
  };
}
