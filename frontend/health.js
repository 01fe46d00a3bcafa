import { get, pause } from "./api.js";

const INTERVAL_MS = 4000;

/**
 * Keep `banner` saying what keeps fits from running, such as that no worker is alive.
 * @param {HTMLElement} banner
 */
export async function watchHealth(banner) {
  for (;;) {
    if (!document.hidden) {
      const { message } = await get("/api/health").catch((problem) => problem);
      if (banner.textContent !== (message ?? "")) banner.textContent = message;
    }
    await pause(INTERVAL_MS);
  }
}
