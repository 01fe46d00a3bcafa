// Between the form's draft and the requests that the server takes.

import { Draft } from "../ui/draft.js";

/** @typedef {Record<string, any>} Fields */

/**
 * @param {Fields} record
 * @param {(value: any) => unknown} convert
 */
function mapValues(record, convert) {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, convert(value)]));
}

/**
 * @param {Catalogue} catalogue
 * @param {Vocabulary} vocabulary
 * @param {Fields | null | undefined} earlier The request of the fit or comparison to start from.
 * @param {number[]} without Rows to leave out besides that request's.
 * @param {Fields | null} kept What the form held when this address was last open.
 */
export function startDraft(catalogue, { defaults }, earlier, without, kept) {
  if (kept?.columns) return new Draft(kept, defaults);
  const { model, models, priors = {}, exclude_rows = [], ...rest } = earlier ?? {};
  const request = {
    relation: catalogue.relation,
    ...kept,
    ...rest,
    columns: rest.columns ?? structuredClone(catalogue.columns) ?? { x: {}, y: {} },
    models: models ?? [model ?? "0"],
    exclude_rows: [...new Set([...exclude_rows, ...without])].sort((a, b) => a - b),
    // A fixed value is wrapped, so that its row stays in the form while its box is empty.
    priors: mapValues(priors, (prior) => (typeof prior === "number" ? { fixed: prior } : prior)),
  };
  return new Draft(request, defaults);
}

/**
 * Whether no menu of the mapping is still unanswered.
 * @param {Draft} draft
 */
export function isMapped(draft) {
  const { x, y, z } = draft.get("columns");
  return x.value && y.value && ![z, ...Object.values(x), ...Object.values(y)].includes("");
}

/**
 * One model of the whole sample is a fit, and anything more a comparison.
 * @param {Fields} fields
 */
export function jobOf({ models, split, paper, subsample, priors, ...rest }) {
  const shared = { ...rest, priors: mapValues(priors, (prior) => prior.fixed ?? prior) };
  if (paper) return { collection: "comparisons", request: { ...shared, split, paper } };
  return models.length > 1 || split
    ? { collection: "comparisons", request: { ...shared, models, split } }
    : { collection: "fits", request: { ...shared, model: models[0], subsample } };
}

/**
 * What decides which rows are fitted, and where they lie.
 * @param {Fields} fields
 */
export function sampleOf({ relation, columns, filters: all, exclude_rows, selection, cosmology }) {
  const { x_min, x_max, y_min, y_max, flux_limit, error_cut, threshold } = selection ?? {};
  const band = flux_limit?.band;
  const hasBand = band === "same" || band?.ratio || (band?.column && band.unit);
  // A part that is still being filled in is left out.
  const cuts = {
    ...{ x_min, x_max, y_min, y_max },
    flux_limit: hasBand && flux_limit.value ? flux_limit : undefined,
    error_cut: error_cut?.fraction ? error_cut : undefined,
    threshold: threshold?.column ? threshold : undefined,
  };
  const filters = all?.filter((/** @type {Fields} */ { column, value }) => column && value != null);
  return { relation, columns, filters, exclude_rows, selection: cuts, cosmology };
}
