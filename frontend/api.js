// The REST API, on the origin that served the page.

/** An answer that is not a success. A status of 0 means that none came. */
export class Refusal extends Error {
  /**
   * @param {number} status
   * @param {{message?: string}} details
   */
  constructor(status, { message }) {
    super(message ?? `The server answered with status ${status}. Its log says why.`);
    this.status = status;
  }
}

/**
 * @param {string} path
 * @param {RequestInit} [options]
 */
async function call(path, options) {
  const response = await fetch(path, options).catch((cause) => {
    if (options?.signal?.aborted) throw cause;
    throw new Refusal(0, { message: "The server does not answer. Is scalerel still running?" });
  });
  if (response.ok) return response;
  // The server answers a logged-out browser's reload with its log-in page.
  if (response.status === 401) location.reload();
  throw new Refusal(response.status, await response.json().catch(() => ({})));
}

/**
 * @param {string} path
 * @param {AbortSignal} [signal]
 * @returns {Promise<any>}
 */
export async function get(path, signal) {
  return (await call(path, { signal })).json();
}

/**
 * @param {"POST" | "PUT" | "PATCH" | "DELETE"} method
 * @param {string} path
 * @param {unknown} [content]
 * @param {AbortSignal} [signal]
 * @returns {Promise<any>} The answer's JSON, or a Blob if it is a file.
 */
export async function send(method, path, content, signal) {
  const headers = { "Content-Type": "application/json" };
  const response = await call(path, { method, headers, body: JSON.stringify(content), signal });
  const isJson = response.status !== 204 && response.headers.get("Content-Type")?.includes("json");
  return isJson ? response.json() : response.blob();
}

/**
 * @param {string} path
 * @param {Record<string, string | File | undefined>} fields
 * @returns {Promise<any>}
 */
export async function upload(path, fields) {
  const body = new FormData();
  for (const [name, value] of Object.entries(fields)) {
    if (value !== undefined) body.append(name, value);
  }
  return (await call(path, { method: "POST", body })).json();
}

/** @param {string} path */
export async function getFile(path) {
  return (await call(path)).blob();
}

/** @type {Promise<Vocabulary> | undefined} */
let words;

export function getVocabulary() {
  words ??= get("/api/vocabulary").catch((problem) => {
    words = undefined;
    throw problem;
  });
  return words;
}

/** @param {{status: Status}} job */
export function isActive({ status }) {
  return status === "queued" || status === "running";
}

/** @param {number} milliseconds */
export function pause(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/**
 * Show a job as it is now, and again as it advances, until it ends or the view is left.
 * It outlasts a restart of the server, as the job does.
 * @template {{status: Status}} Item
 * @param {string} path
 * @param {Item} job
 * @param {AbortSignal} signal
 * @param {(job: Item) => void} show
 */
export async function follow(path, job, signal, show) {
  show(job);
  let latest = job;
  while (isActive(latest) && !signal.aborted) {
    try {
      latest = await get(`${path}?wait=0.5`, signal);
    } catch (problem) {
      if (problem instanceof Refusal && problem.status === 404) dispatchEvent(new Event("stale"));
      if (!signal.aborted) await pause(2000);
      continue;
    }
    show(latest);
  }
}
