// Where a catalogue can be read in more than one way, the page asks.

import { fill, h } from "../ui/dom.js";
import { valueAt } from "../ui/draft.js";
import { tickField } from "../ui/fields.js";
import { inPageTerms } from "../ui/wording.js";
import { isCustom } from "./quantities.js";

/**
 * A question, with the mapping about which it was asked.
 * @typedef {{question: Question, base: Columns}} Asked
 */

const ROLES = ["value", "error", "minus", "lower"];

/** @type {(first: unknown, second: unknown) => boolean} */
const same = (first, second) => JSON.stringify(first || null) === JSON.stringify(second || null);

/**
 * Each answer is a whole mapping. These are the paths at which the answers differ, so that
 * answering one question undoes nothing else.
 * @param {Asked} asked
 */
function pathsAtStake({ question, base }) {
  const paths = Object.keys(base).flatMap((key) =>
    key === "x" || key === "y" ? Object.keys(base[key]).map((part) => `${key}.${part}`) : key,
  );
  return paths.filter(
    (path) =>
      path !== "confirmed" &&
      question.choices.some(({ columns }) => !same(valueAt(columns, path), valueAt(base, path))),
  );
}

/**
 * The catalogue's own questions, and those that a preview raises later. An answered one stays, so
 * that the answer can be changed, until the column that it concerns is replaced.
 * @param {import("./quantities.js").Form} form
 */
export function questionsPanel({ draft, catalogue }) {
  const element = h("div", { class: "region" });
  /** @type {Map<string, Asked>} */
  const asked = new Map();

  /** @param {Asked} entry */
  function applies({ question, base }) {
    const [axis, part] = question.field.split(".");
    // A doubt with one answer is also settled by choosing other columns for the errors.
    const isDoubt = part === "error" && question.choices.length === 1;
    const roles = isDoubt ? ROLES : ["value"];
    const paths = part ? roles.map((role) => `${axis}.${role}`) : [];
    return (
      !isCustom(draft) &&
      paths.every((path) => same(draft.get(`columns.${path}`), valueAt(base, path)))
    );
  }

  /** @param {Asked} entry */
  function box(entry) {
    const { field, message, choices } = entry.question;
    const paths = [...pathsAtStake(entry), ...(["x", "y"].includes(field) ? [field] : [])];
    const answers = choices.map(({ label, columns }) => {
      const own = columns.confirmed ? [...paths, "confirmed"] : paths;
      const changes = own.map((path) => [`columns.${path}`, valueAt(columns, path)]);
      // The choice of a column stands, whatever is then said of its unit or its errors.
      const tests = paths.includes(`${field}.value`) ? [`${field}.value`] : own;
      return tickField(draft, `question.${field}`, label, {
        radio: choices.length > 1,
        get: () =>
          tests.every((path) => same(draft.get(`columns.${path}`), valueAt(columns, path))),
        set: (on) =>
          draft.update(
            on ? structuredClone(Object.fromEntries(changes)) : { "columns.confirmed": undefined },
          ),
      });
    });
    return h(
      "fieldset",
      { class: "card stack question" },
      h("legend", {}, inPageTerms(message)),
      h("div", { class: "inline" }, answers),
    );
  }

  const shown = () => [...asked.values()].filter(applies);
  const draw = () => fill(element, shown().map(box));

  /** @param {{questions: Question[], columns: Columns | null}} source */
  function update({ questions, columns: base }) {
    if (!base) return;
    for (const question of questions) asked.set(question.field, { question, base });
    if (questions.length) draw();
  }

  update(catalogue);
  const mapped = ROLES.flatMap((role) => [`x.${role}`, `y.${role}`]);
  draft.watch(
    element,
    () => [isCustom(draft), mapped.map((path) => draft.get(`columns.${path}`))],
    draw,
  );
  return { element, update };
}
