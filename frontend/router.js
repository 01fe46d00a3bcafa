// Addresses are #/collection/id/tab?query, so that every view survives a reload.

/**
 * @typedef {object} Route
 * @property {string} collection
 * @property {string} id
 * @property {string} tab
 * @property {URLSearchParams} query
 * @property {AbortSignal} signal Aborted when the view is left.
 */

/**
 * @param {AbortSignal} signal
 * @returns {Route}
 */
export function currentRoute(signal) {
  const [path, query] = location.hash.slice(1).split("?");
  const [, collection = "", id = "", tab = ""] = path.split("/");
  return { collection, id: encodeURIComponent(id), tab, query: new URLSearchParams(query), signal };
}

/**
 * Open an address. `state` stays with its entry in the browser's history.
 * @param {string} address
 * @param {unknown} [state]
 */
export function go(address, state = null) {
  history.pushState(state, "", address);
  refresh();
}

export function refresh() {
  dispatchEvent(new Event("stale"));
}

/**
 * Write a view's settings into its address, without drawing it again.
 * @param {Record<string, unknown>} settings
 */
export function keepInAddress(settings) {
  const [path, before] = location.hash.split("?");
  const query = queryOf({ ...Object.fromEntries(new URLSearchParams(before)), ...settings });
  history.replaceState(history.state, "", (path || "#/") + query);
}

/**
 * A query string of the settings that are on.
 * @param {Record<string, unknown>} settings
 */
export function queryOf(settings) {
  const given = Object.entries(settings)
    .map(([name, value]) => [name, value === false ? "" : String(value ?? "")])
    .filter(([, value]) => value !== "");
  return given.length ? `?${new URLSearchParams(given)}` : "";
}

/** @param {string} name */
export function setTitle(name) {
  document.title = `${name} · scalerel`;
}
