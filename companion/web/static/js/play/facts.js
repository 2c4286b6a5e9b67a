/** What was entered at a dice-only table or in the boxes of a sheet, and the dialogs in which it is edited or removed. */

import { uniqueId } from "../api.js";
import { openDialog } from "../dialog.js";
import { el } from "../dom.js";
import { act, spendTap } from "./act.js";
import { paged } from "./paging.js";
import { formFor } from "./prompt.js";
import { currentScreen, redraw } from "./session.js";

/** @import { Entered, Question } from "../types.js" */

/** For one dialog: `draw` is called whenever it is redrawn. */
export function enteredFacts() {
  /** @type {ReturnType<typeof paged<{ facts: Entered[], earlier: number | null }>>} */
  const pages = paged("/api/facts");
  const current = () => (currentScreen().play && pages.current()?.facts) || [];
  /** @param {Entered} fact */
  const button = (fact) => el("button", { key: fact.id, onclick: () => openFact(fact) }, fact.words);
  const heading = () =>
    current()[0]?.is_box ? "Boxes: tap one to move its score" : "Entered: tap one to change or remove it";
  const draw = () =>
    current().length > 0 && [
      el("h3", null, heading()),
      el("div", { key: "facts", class: "entered" }, current().map(button)),
      pages.buttons("entries"),
    ];
  return { current, draw };
}

/** @param {Entered} fact */
export function openFact(fact) {
  spendTap();
  if (fact.is_box) return void openEdit(fact.id, () => {});
  openDialog("Change this entry", (close) => {
    const remove = async () => (await act("remove", { entry: fact.id })) && close();
    const answers = fact.answers.map(({ id, question, answer }) =>
      el(
        "button",
        { key: id, onclick: () => openEdit(id, close) },
        el("span", { class: "muted small" }, question),
        el("b", null, answer),
      ),
    );
    return [
      el("p", null, answers.length ? "Tap the answer that is wrong." : fact.words),
      el("div", { class: "entered" }, answers),
      el("div", { class: "row" }, el("button", { class: "danger", onclick: remove }, "Remove this entry")),
    ];
  });
}

/**
 * Asks the question again, and then any that the new answer leads to. Nothing changes until all are answered.
 * @param {number} answer
 * @param {() => void} onChanged
 */
async function openEdit(answer, onChanged) {
  /** @type {Question | undefined} */
  let question;
  let close = () => {};
  /** @param {unknown[]} choices */
  const send = async (choices) => {
    const isDone = await act("edit", { answer, choices }, (asked, earlier) => {
      const suggested = earlier ?? ("suggested" in asked ? asked.suggested : null);
      question = Object.assign(asked, { suggested, ask: uniqueId(), round: uniqueId() });
      question.submit = (choice) => send([...choices, choice]);
      redraw();
    });
    if (isDone) for (const finish of [close, onChanged]) finish();
    return isDone;
  };
  await send([]);
  if (!question) return;
  openDialog("Change this answer", (closeDialog) => {
    close = closeDialog;
    const game = currentScreen().play?.game ?? "";
    return (
      question && [
        el("h3", null, question.text),
        el("div", { key: question.ask, class: "stack" }, formFor(question, { game, shown: new Set() }).controls),
      ]
    );
  });
}
