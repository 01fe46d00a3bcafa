// Figures come from the server as Plotly JSON. This draws and saves them.

import { get } from "../api.js";
import { queryOf } from "../router.js";
import { download, fill, h } from "./dom.js";
import { button, problemBox, taskStatus } from "./parts.js";

const PRINT_DPI = 600;
const SCREEN_DPI = 96;
const CONFIG = {
  responsive: true,
  displaylogo: false,
  // By default Plotly offers to post a figure's data to its own servers.
  showSendToCloud: false,
  modeBarButtonsToRemove: [
    "toImage",
    "autoScale2d",
    "zoomIn2d",
    "zoomOut2d",
    "select2d",
    "lasso2d",
  ],
};

/** @type {Promise<Plotly> | undefined} */
let library;

export function loadPlotly() {
  library ??= new Promise((resolve, reject) => {
    const onerror = () => {
      library = undefined;
      reject(new Error("The plotting library could not be loaded. Is scalerel still running?"));
    };
    const onload = () => resolve(window.Plotly);
    document.head.append(h("script", { src: "/static/plotly.min.js", onload, onerror }));
  });
  return library;
}

/**
 * A place for one figure. `draw` may be called again at any time, and the last call wins.
 * @param {string} label
 * @param {AbortSignal} signal
 * @param {(rows: number[]) => void} [onselect] Called with the rows of the selected points.
 */
export function plotArea(label, signal, onselect) {
  const graph = /** @type {Graph} */ (
    h("div", { class: "plot", role: "group", "aria-label": label })
  );
  const problems = h("div");
  const element = h("div", { class: "plot-area", "aria-busy": "true" }, problems, graph);
  let calls = 0;
  /** @type {"lasso" | "zoom"} */
  let dragmode = "zoom";

  /** @param {Figure | Promise<Figure>} promised */
  async function draw(promised) {
    const call = ++calls;
    element.ariaBusy = "true";
    try {
      const [Plotly, { data, layout }] = await Promise.all([loadPlotly(), promised]);
      if (call !== calls || signal.aborted) return;
      const isFirst = !graph.on;
      graph.style.setProperty("--height", `${layout.height}px`);
      const fluid = { ...layout, width: undefined, height: undefined, autosize: true, dragmode };
      await Plotly.react(graph, data, fluid, CONFIG);
      if (isFirst) listen(Plotly);
      // Drawing again clears the selection.
      else onselect?.([]);
      fill(problems);
    } catch (problem) {
      if (call !== calls || signal.aborted) return;
      fill(problems, problemBox(problem));
    }
    element.ariaBusy = "false";
  }

  /** @param {Plotly} Plotly */
  function listen(Plotly) {
    // The old view stays on show until the next is ready.
    signal.addEventListener("abort", () => setTimeout(() => Plotly.purge(graph), 5000));
    if (!onselect) return;
    graph.on?.("plotly_deselect", () => onselect([]));
    graph.on?.("plotly_selected", (selection) => {
      const rows = (selection?.points ?? []).map(({ customdata }) =>
        Number([customdata].flat()[0]),
      );
      onselect([...new Set(rows.filter(Number.isInteger))]);
    });
  }

  /** @param {typeof dragmode} mode */
  async function setDragMode(mode) {
    dragmode = mode;
    if (graph.on) await (await loadPlotly()).relayout(graph, { dragmode });
  }

  return { element, draw, setDragMode };
}

/**
 * A figure with its heading and its buttons. It is fetched once it is about to be seen.
 * @param {object} figure
 * @param {string} figure.title
 * @param {string} figure.path
 * @param {string} figure.filename Without an ending.
 * @param {AbortSignal} figure.signal
 * @param {() => Record<string, unknown>} [figure.options] The query of the figure's path.
 * @param {Child} [figure.controls]
 * @param {(rows: number[]) => void} [figure.onselect]
 */
export function figureCard({ title, path, filename, signal, options, controls, onselect }) {
  const area = plotArea(title, signal, onselect);
  const status = taskStatus();
  /** @type {(extra?: object) => Promise<Figure>} */
  const fetchFigure = (extra) => get(path + queryOf({ ...options?.(), ...extra }), signal);
  const redraw = () => area.draw(fetchFigure());

  /** @param {"svg" | "png"} format */
  async function save(format) {
    const [Plotly, figure] = await Promise.all([loadPlotly(), fetchFigure({ journal: true })]);
    const { width, height, meta } = figure.layout;
    const scale = meta.print_scale * (format === "png" ? PRINT_DPI / SCREEN_DPI : 1);
    const image = await Plotly.toImage(figure, {
      format,
      width,
      height,
      scale,
      imageDataOnly: true,
    });
    const content = format === "png" ? Uint8Array.from(atob(image), (c) => c.charCodeAt(0)) : image;
    download(new Blob([content]), `${filename}.${format}`);
  }

  const savers = /** @type {const} */ (["svg", "png"]).map((format) =>
    button(format.toUpperCase(), () => status.run("Saving…", () => save(format)), {
      class: "quiet",
      title: "Save at a journal's width",
      "aria-label": `Save as ${format.toUpperCase()}: ${title}`,
    }),
  );
  const element = h(
    "figure",
    { class: "card stack" },
    h("header", { class: "spread" }, h("h2", {}, title), h("div", { class: "actions" }, savers)),
    status.element,
    controls,
    area.element,
  );
  const observer = new IntersectionObserver(
    (entries) => {
      if (!entries.some((entry) => entry.isIntersecting)) return;
      observer.disconnect();
      redraw();
    },
    { rootMargin: "200px" },
  );
  observer.observe(element);
  signal.addEventListener("abort", () => observer.disconnect());
  return { element, redraw, setDragMode: area.setDragMode };
}
