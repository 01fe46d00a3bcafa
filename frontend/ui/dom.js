// Elements are built from nodes and strings, never from markup, so users' text stays text.

/**
 * An element. `on…` properties are listeners, and the others attributes, left out when false.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, unknown>} [properties]
 * @param {...Child} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function h(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (typeof value === "function") {
      element.addEventListener(name.slice(2), /** @type {EventListener} */ (value));
    } else if (value != null && value !== false) {
      element.setAttribute(name, value === true ? "" : String(value));
    }
  }
  element.append(...nodes(children));
  return element;
}

/**
 * @param {Child} child
 * @returns {(Node | string)[]}
 */
function nodes(child) {
  if (Array.isArray(child)) return child.flatMap(nodes);
  if (child == null || child === false) return [];
  return [child instanceof Node ? child : String(child)];
}

/**
 * Replace an element's content. The focus moves to the control that takes the focused one's place.
 * @param {HTMLElement} parent
 * @param {...Child} children
 */
export function fill(parent, ...children) {
  const focused = parent.contains(document.activeElement) ? document.activeElement : null;
  parent.replaceChildren(...nodes(children));
  if (!focused || focused.isConnected) return;
  const key = ["name", "aria-label", "href"].find((name) => focused.hasAttribute(name));
  const twin = [...parent.querySelectorAll(focused.localName)].find((candidate) =>
    key
      ? candidate.getAttribute(key) === focused.getAttribute(key)
      : candidate.textContent === focused.textContent,
  );
  if (twin instanceof HTMLElement) twin.focus({ preventScroll: true });
}

/**
 * Hand the user a file.
 * @param {Blob} content
 * @param {string} filename
 */
export function download(content, filename) {
  const href = URL.createObjectURL(content);
  h("a", { href, download: filename }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * A function that calls `action` once calls have paused for `milliseconds`.
 * @param {() => void} action
 * @param {number} milliseconds
 */
export function debounced(action, milliseconds) {
  let timer = 0;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(action, milliseconds);
  };
}
