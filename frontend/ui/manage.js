// Renaming and deleting catalogues, fits, comparisons and campaigns.

import { Refusal, send } from "../api.js";
import { h } from "./dom.js";
import { labelled } from "./fields.js";
import { button, form, submitButton, taskStatus } from "./parts.js";

/**
 * A dialog that stays open until `act` has succeeded or the user has backed out.
 * @param {string} title
 * @param {Child} content
 * @param {HTMLElement} confirm
 * @param {() => Promise<unknown>} act
 */
function ask(title, content, confirm, act) {
  const status = taskStatus();
  const dialog = h("dialog", { "aria-label": title, onclose: () => dialog.remove() });
  const submit = () => status.run("Working…", () => act().then(() => dialog.close()));
  const back = button("Cancel", () => dialog.close());
  const actions = h("div", { class: "actions end" }, back, confirm);
  dialog.append(
    form(submit, { class: "stack" }, h("h2", {}, title), content, status.element, actions),
  );
  document.body.append(dialog);
  dialog.showModal();
}

/**
 * @param {string} path
 * @param {string} name
 * @param {() => void} done
 */
function rename(path, name, done) {
  const input = h("input", { type: "text", value: name, required: true, maxlength: 200 });
  ask("Rename", labelled("Name", input), submitButton("Rename"), () =>
    send("PATCH", path, { name: input.value }).then(done),
  );
  input.select();
}

/**
 * If other items depend on this one, the server says which, and the user is asked once more.
 * @param {string} path
 * @param {string} name
 * @param {() => void} done
 */
function remove(path, name, done) {
  /** @type {(warning: string, label: string, act: () => Promise<unknown>) => void} */
  const confirm = (warning, label, act) =>
    ask(`Delete “${name}”?`, h("p", {}, warning), submitButton(label, { class: "danger" }), act);
  const everything = () => send("DELETE", `${path}?cascade=true`).then(done);
  confirm("This cannot be undone.", "Delete", () =>
    send("DELETE", path).then(done, (problem) => {
      if (!(problem instanceof Refusal && problem.status === 409)) throw problem;
      confirm(problem.message, "Delete them all", everything);
    }),
  );
}

/**
 * @param {Collection} collection
 * @param {{id: string, name: string}} item
 * @param {() => void} renamed
 * @param {() => void} deleted
 */
export function manageButtons(collection, { id, name }, renamed, deleted) {
  const path = `/api/${collection}/${id}`;
  /** @param {string} verb */
  const properties = (verb) => ({
    class: "quiet",
    name: verb + id,
    "aria-label": `${verb} ${name}`,
  });
  return [
    button("Rename", () => rename(path, name, renamed), properties("Rename")),
    button("Delete", () => remove(path, name, deleted), properties("Delete")),
  ];
}
