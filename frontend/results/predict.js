// Prediction for new objects: one that is typed in, or a table of them.

import { send, upload } from "../api.js";
import { keepInAddress } from "../router.js";
import { unitOf, withUnit } from "../setup/quantities.js";
import { download, fill, h } from "../ui/dom.js";
import { Draft } from "../ui/draft.js";
import { choiceField, fieldRow, labelled, numberField } from "../ui/fields.js";
import { estimate } from "../ui/notation.js";
import { significant } from "../ui/numbers.js";
import { button, card, form, submitButton, taskStatus } from "../ui/parts.js";
import { table } from "../ui/table.js";
import { filenameOf } from "./job.js";

const FIELDS = ["value", "minus", "plus", "z"];

/** @param {import("./fit.js").Shown} shown */
export function tab({ fit, route }) {
  const { result } = fit;
  const typed = FIELDS.filter((name) => route.query.has(name));
  const draft = new Draft({
    given: route.query.get("given") === "y" ? "y" : "x",
    object: Object.fromEntries(typed.map((name) => [name, Number(route.query.get(name))])),
  });
  const status = taskStatus();
  const answer = h("div", { class: "region" });

  /** @param {() => Promise<NewObject[]>} gather */
  const predict = (gather) =>
    status.run("Predicting…", async () => {
      fill(answer);
      const given = draft.get("given");
      const objects = await gather();
      const prediction = await send("POST", `/api/fits/${fit.id}/predictions`, { given, objects });
      fill(answer, predictionCard(fit, objects, prediction));
    });
  function predictTyped() {
    const entries = FIELDS.map((name) => [name, draft.get(`object.${name}`)]);
    keepInAddress({ given: draft.get("given"), ...Object.fromEntries(entries) });
    predict(async () => [draft.get("object")]);
  }
  const file = h("input", { type: "file", name: "objects" });
  file.addEventListener("change", () => {
    const fields = { file: file.files?.[0], given: draft.get("given"), fit_id: fit.id };
    if (fields.file) predict(() => upload("/api/tables/objects", fields));
    file.value = "";
  });

  /** @param {AxisName} given */
  const known = (given) =>
    fieldRow(
      numberField(draft, "object.value", nameOf(result[given]), { required: true }),
      numberField(draft, "object.minus", "Error below", { placeholder: "0" }),
      numberField(draft, "object.plus", "Error above", { placeholder: "0" }),
      result.request.columns.z && numberField(draft, "object.z", "Redshift", { required: true }),
    );
  const question = form(
    predictTyped,
    { class: "card stack" },
    h("h2", {}, "A new object"),
    choiceField(
      draft,
      "given",
      "Predict",
      [
        ["x", `${result.y.label} from ${result.x.label}`],
        ["y", `${result.x.label} from ${result.y.label}, through the population`],
      ],
      { set: (given) => draft.update({ given, object: { z: draft.get("object.z") } }) },
    ),
    draft.region(() => draft.get("given"), known),
    h("div", { class: "actions" }, submitButton("Predict")),
    labelled(
      "Or a table of objects",
      file,
      "With a column of the known quantity, and of its errors and z if they apply.",
    ),
    status.element,
  );
  if (typed.includes("value")) predictTyped();
  return h("div", { class: "split" }, question, answer);
}

/** @param {AxisInfo} axis */
function nameOf(axis) {
  return withUnit(axis.label, unitOf(axis));
}

/** @param {NewObject} object */
function measurement({ value, minus = 0, plus = 0 }) {
  const interval68 = /** @type {Interval} */ ([value - minus, value + plus]);
  return minus || plus ? estimate({ median: value, interval68 }) : significant(value, 5);
}

/**
 * @param {FinishedFit} fit
 * @param {NewObject[]} objects
 * @param {Prediction} prediction
 */
function predictionCard(fit, objects, prediction) {
  const rows = objects.map((object, index) => ({ object, posterior: prediction.objects[index] }));
  const { x, y } = fit.result;
  const [known, wanted] = prediction.given === "x" ? [x, y] : [y, x];
  const kind = "number";
  /** @type {(import("../ui/table.js").Column<(typeof rows)[0]> | false)[]} */
  const columns = [
    { title: nameOf(known), cell: ({ object }) => measurement(object) },
    objects.some(({ z }) => z != null) && { title: "z", cell: ({ object }) => object.z },
    { title: nameOf(wanted), cell: ({ posterior }) => estimate(posterior), kind },
    {
      title: "95.4% interval",
      cell: ({ posterior }) => posterior.interval95.map((end) => significant(end)).join(" to "),
      kind,
    },
  ];
  function save() {
    /** @type {(unit: string, names: string[]) => string[]} */
    const headings = (unit, names) =>
      names.map((name) => (unit ? `"${name} [${unit.replaceAll('"', '""')}]"` : name));
    const header = [
      headings(unitOf(known), ["value", "minus", "plus"]),
      "z",
      headings(unitOf(wanted), ["median", "low68", "high68", "low95", "high95"]),
    ].join();
    const lines = rows.map(({ object: { value, minus = 0, plus = 0, z }, posterior }) =>
      [value, minus, plus, z, posterior.median, posterior.interval68, posterior.interval95].join(),
    );
    download(
      new Blob([[header, ...lines, ""].join("\n")]),
      `${filenameOf(fit, "predictions")}.csv`,
    );
  }
  return card(
    "Prediction",
    table("Prediction", columns, rows),
    h("small", {}, "Medians with 68.3% intervals, which include the intrinsic scatter."),
    h("div", { class: "actions" }, button("Download as CSV", save)),
  );
}
