import { fill, h } from "./dom.js";

/**
 * The value at a dotted path, such as "selection.x_min".
 * @param {any} root
 * @param {string} path
 */
export function valueAt(root, path) {
  return path.split(".").reduce((part, key) => part?.[key], root) ?? undefined;
}

/** A request being edited. It holds every field, so those that no control touches are kept. */
export class Draft {
  /** @type {{element: Element, update: () => void}[]} */
  #watchers = [];

  /**
   * @param {Record<string, any>} request
   * @param {Record<string, any>} [defaults] What the server takes for a field that is left out.
   */
  constructor(request, defaults = {}) {
    this.request = request;
    this.defaults = defaults;
  }

  /** @param {string} path */
  get(path) {
    return valueAt(this.request, path) ?? valueAt(this.defaults, path);
  }

  /**
   * @param {string} path
   * @param {unknown} value Undefined leaves the field out.
   */
  set(path, value) {
    this.update({ [path]: value });
  }

  /** @param {Record<string, unknown>} changes By path. */
  update(changes) {
    for (const [path, value] of Object.entries(changes)) {
      const keys = path.split(".");
      const last = keys.pop() ?? path;
      let parent = this.request;
      for (const key of keys) {
        parent[key] ??= {};
        parent = parent[key];
      }
      if (value === undefined) delete parent[last];
      else parent[last] = value;
    }
    this.#watchers = this.#watchers.filter(({ element }) => element.isConnected);
    for (const { element, update } of [...this.#watchers]) {
      if (element.isConnected) update();
    }
  }

  /**
   * Call `update` after every change, while `element` is in the page.
   * @param {Element} element
   * @param {() => void} update
   */
  onChange(element, update) {
    this.#watchers.push({ element, update });
  }

  /**
   * Call `update` now, and whenever what `key` returns has changed while `element` is in the page.
   * @param {Element} element
   * @param {() => unknown} key
   * @param {() => void} update
   */
  watch(element, key, update) {
    let seen = JSON.stringify(key());
    this.onChange(element, () => {
      const before = seen;
      seen = JSON.stringify(key());
      if (seen !== before) update();
    });
    update();
  }

  /**
   * A part of a form that is built again whenever what `key` returns has changed.
   * @template Key
   * @param {() => Key} key
   * @param {(key: Key) => Child} build
   */
  region(key, build) {
    const element = h("div", { class: "region" });
    this.watch(element, key, () => fill(element, build(key())));
    return element;
  }
}
