// Form controls, each tied to one path of a draft and named after it.

import { h } from "./dom.js";
import { valueAt } from "./draft.js";
import { parseNumber } from "./numbers.js";

/** @import { Draft } from "./draft.js" */
/** @typedef {{hint?: Child, required?: boolean, placeholder?: string}} FieldOptions */
/** @typedef {[value: unknown, label: string][]} Choices */

let lastId = 0;

/**
 * @param {Child} label
 * @param {HTMLElement} control
 * @param {Child} [hint]
 */
export function labelled(label, control, hint) {
  control.id = `field-${++lastId}`;
  if (hint) control.setAttribute("aria-describedby", `${control.id}-hint`);
  return h(
    "div",
    { class: "field" },
    h("label", { for: control.id }, label),
    control,
    hint ? h("small", { id: `${control.id}-hint` }, hint) : null,
  );
}

/**
 * @param {string} text
 * @param {boolean} [whole]
 */
export function readNumber(text, whole = false) {
  const value = parseNumber(text);
  if (whole && !Number.isInteger(value)) throw new Error("Enter a whole number, without commas.");
  if (Number.isNaN(value)) throw new Error("Enter a number such as 1.5 or 3e-14, without commas.");
  return value;
}

/**
 * A box whose text `read` turns into a value. What `read` throws keeps the form from being sent.
 * @param {Draft} draft
 * @param {string} path
 * @param {Child} label
 * @param {(text: string) => unknown} read
 * @param {FieldOptions} [options]
 */
export function typedField(draft, path, label, read, { hint, required, placeholder } = {}) {
  /** @type {(value: unknown) => string} */
  const show = (value) =>
    Array.isArray(value) ? value.join(", ") : String(value ?? "").replace(/(?<=^[-\d.]+e)\+/, "");
  const input = h("input", {
    type: "text",
    name: path,
    required,
    autocomplete: "off",
    spellcheck: "false",
    placeholder: placeholder ?? show(valueAt(draft.defaults, path)),
  });
  let typing = false;
  input.addEventListener("input", () => {
    let value;
    input.setCustomValidity("");
    try {
      value = input.value.trim() === "" ? undefined : read(input.value.trim());
    } catch (problem) {
      input.setCustomValidity(/** @type {Error} */ (problem).message);
    }
    typing = true;
    draft.set(path, value);
    typing = false;
  });
  const own = () => valueAt(draft.request, path);
  draft.watch(input, own, () => {
    if (typing) return;
    input.value = show(own());
    input.setCustomValidity("");
  });
  return labelled(label, input, hint);
}

/**
 * @param {Draft} draft
 * @param {string} path
 * @param {Child} label
 * @param {FieldOptions & {whole?: boolean}} [options]
 */
export function numberField(draft, path, label, options = {}) {
  return typedField(draft, path, label, (text) => readNumber(text, options.whole), options);
}

/**
 * Numbers with spaces between them, with or without a comma before the space.
 * @param {Draft} draft
 * @param {string} path
 * @param {Child} label
 * @param {FieldOptions & {whole?: boolean}} [options]
 */
export function numbersField(draft, path, label, options = {}) {
  /** @param {string} text */
  function read(text) {
    if (/\d,\d/.test(text))
      throw new Error("Put a space after each comma, and use decimal points.");
    const items = text.split(/[\s,;]+/).filter(Boolean);
    return items.map((item) => readNumber(item, options.whole));
  }
  return typedField(draft, path, label, read, options);
}

/**
 * @param {Draft} draft
 * @param {string} path
 * @param {Child} label
 * @param {FieldOptions & {suggestions?: string[]}} [options]
 */
export function textField(draft, path, label, options = {}) {
  const field = typedField(draft, path, label, String, options);
  if (options.suggestions) {
    const id = `suggestions-${lastId}`;
    const entries = options.suggestions.map((value) => h("option", { value }));
    field.querySelector("input")?.setAttribute("list", id);
    field.append(h("datalist", { id }, entries));
  }
  return field;
}

/**
 * A menu. A required one starts unanswered. `get` and `set` replace plain access to the path.
 * @param {Draft} draft
 * @param {string} path
 * @param {Child} label
 * @param {Choices} given
 * @param {FieldOptions & {get?: () => unknown, set?: (value: any) => void}} [options]
 */
export function choiceField(draft, path, label, given, options = {}) {
  const { get = () => draft.get(path), set = (value) => draft.set(path, value) } = options;
  /** @type {Choices} */
  const choices = options.required ? [["", "Choose…"], ...given] : given;
  const select = h(
    "select",
    { name: path, required: options.required },
    choices.map(([value, text]) => h("option", { value: String(value ?? "") }, text)),
  );
  select.addEventListener("change", () => set(choices[select.selectedIndex][0]));
  draft.watch(select, get, () => {
    const current = get();
    select.selectedIndex = Math.max(
      choices.findIndex(([value]) => value === current),
      0,
    );
  });
  return labelled(label, select, options.hint);
}

/**
 * A tick box, or with `radio` one of a group. `get` and `set` replace plain access to the path.
 * @param {Draft} draft
 * @param {string} path
 * @param {Child} label
 * @param {{hint?: Child, radio?: boolean, value?: string, get?: () => boolean,
 *   set?: (on: boolean) => void}} [options]
 */
export function tickField(draft, path, label, options = {}) {
  const { get = () => Boolean(draft.get(path)), set = (on) => draft.set(path, on) } = options;
  const type = options.radio ? "radio" : "checkbox";
  const input = h("input", { type, name: path, value: options.value, checked: get() });
  input.addEventListener("change", () => set(input.checked));
  draft.onChange(input, () => {
    input.checked = get();
  });
  const hint = options.hint ? h("small", {}, options.hint) : null;
  return h("label", { class: "tick" }, input, h("span", {}, label, hint));
}

/**
 * Tick boxes for the members of a list.
 * @param {Draft} draft
 * @param {string} path
 * @param {[value: string, label: Child][]} members
 */
export function ticksField(draft, path, members) {
  /** @param {string} value */
  const has = (value) => (draft.get(path) ?? []).includes(value);
  const values = members.map(([value]) => value);
  return members.map(([value, label]) =>
    tickField(draft, path, label, {
      value,
      get: () => has(value),
      set: (on) =>
        draft.set(
          path,
          values.filter((other) => (other === value ? on : has(other))),
        ),
    }),
  );
}

/**
 * A tick box that adds an object to the draft, and shows that object's fields while it is there.
 * @param {Draft} draft
 * @param {string} path
 * @param {{label: Child, hint?: Child, start?: object}} part
 * @param {() => Child} build
 */
export function optionalPart(draft, path, { label, hint, start = {} }, build) {
  /** @param {boolean} on */
  const set = (on) => draft.set(path, on ? structuredClone(start) : undefined);
  return [
    tickField(draft, path, label, { hint, set }),
    draft.region(
      () => Boolean(draft.get(path)),
      (on) => on && h("div", { class: "nested" }, build()),
    ),
  ];
}

/**
 * A section that is folded until wanted. Its title says how many of `paths` are not at their
 * defaults, so that nothing that changes a fit is out of sight.
 * @param {Draft} draft
 * @param {string} title
 * @param {string[]} paths
 * @param {...Child} content
 */
export function foldedSection(draft, title, paths, ...content) {
  /** @param {string} path */
  const changed = (path) =>
    JSON.stringify(draft.get(path) || null) !==
    JSON.stringify(valueAt(draft.defaults, path) || null);
  const mark = draft.region(
    () => paths.some(changed),
    (inUse) => inUse && h("span", { class: "badge info" }, "in use"),
  );
  const section = h(
    "details",
    { class: "fold" },
    h("summary", {}, title, mark),
    h("div", { class: "stack" }, content),
  );
  section.addEventListener("invalid", () => section.setAttribute("open", ""), true);
  return section;
}

/** @param {...Child} fields */
export function fieldRow(...fields) {
  return h("div", { class: "fields" }, fields);
}
