/** A Plotly chart that is updated in place, after the board, with a cursor for playback. */

/** @import { Part, Spec } from "./types.js" */

import { downloads, h, whenChanged } from "./dom.js";
import { address, newestOnly } from "./server.js";
import { store } from "./store.js";

/** A double click would rescale the axes, and so move what lies under the pointer. */
const CONFIG = { displayModeBar: false, showTips: false, doubleClick: false };

/** @type {Promise<any> | undefined} */
let loading;

function plotly() {
  const global = /** @type {any} */ (globalThis);
  loading ??= global.Plotly
    ? Promise.resolve(global.Plotly)
    : new Promise((resolve) => {
        const onload = () => resolve(global.Plotly);
        document.head.append(h("script", { src: address("plotly.js"), onload }));
      });
  return loading;
}

/** Drawing a chart takes a frame's time, so boards that are about to arrive go first. */
async function afterTheBoards() {
  for (let frame = 0; frame < 3; frame++) {
    await new Promise(requestAnimationFrame);
    if (!document.querySelector('.surface[aria-busy="true"]')) break;
  }
  await new Promise((resolve) => setTimeout(resolve));
}

/**
 * The figure in given colours and type. Plotly keeps and changes what it is given: hence the copy.
 * @param {Spec} figure
 * @param {{ink: string, paper: string, family: string, size: number}} look
 */
function dressed({ data, layout }, { ink, paper, family, size }) {
  const axis = { gridcolor: "#8883", linecolor: "#8888", title: { font: { size } } };
  const base = { font: { color: ink, family, size }, xaxis: axis, yaxis: axis, dragmode: false };
  const colours = { paper_bgcolor: paper, plot_bgcolor: paper };
  return { data, layout: { ...structuredClone(layout), template: { layout: base }, ...colours } };
}

/** @type {(signal: AbortSignal) => Part} */
export function chart(signal) {
  const plot = /** @type {any} */ (h("div", { className: "plot", role: "img" }));
  const cursor = h("div", { className: "cursor", hidden: true });
  /** @type {Spec} */
  let spec = {};

  const draw = newestOnly(async () => {
    const Plotly = await plotly();
    await afterTheBoards();
    if (signal.aborted || !element.clientWidth) return;
    const { color, fontFamily, fontSize } = getComputedStyle(element);
    const look = {
      ink: color,
      paper: "#0000",
      family: fontFamily,
      size: Number.parseFloat(fontSize),
    };
    const { data, layout } = dressed(spec.figure, look);
    const size = { width: element.clientWidth, height: element.clientHeight };
    const isNew = !plot.on;
    await Plotly.react(plot, data, { ...layout, ...size }, CONFIG);
    if (isNew) plot.on("plotly_click", pick);
    plot.ariaBusy = "false";
    moveCursor();
  });

  /** @param {{points: Spec[]}} event */
  function pick({ points: [{ customdata }] }) {
    if (spec.clickable && customdata) store.apply(JSON.parse(customdata));
  }

  function moveCursor() {
    const { xaxis, yaxis } = plot._fullLayout ?? {};
    const x = Number.parseInt(store.view.sweep, 10) / spec.framesPerX;
    cursor.hidden = !(xaxis && spec.framesPerX && x >= 0 && x <= xaxis.range[1]);
    if (cursor.hidden) return;
    cursor.style.height = `${yaxis._length}px`;
    cursor.style.translate = `${xaxis._offset + xaxis.c2p(x)}px ${yaxis._offset}px`;
  }

  /** @param {"svg" | "png"} format */
  async function picture(format) {
    const look = {
      ink: "#1c2128",
      paper: "#fff",
      family: "Helvetica, Arial, sans-serif",
      size: 16,
    };
    const options = { format, width: 800, height: 480, scale: format === "png" ? 2 : 1 };
    const url = await (await plotly()).toImage(dressed(spec.figure, look), options);
    return (await fetch(url)).blob();
  }

  const element = h(
    "div",
    { className: "chart" },
    plot,
    cursor,
    downloads(() => spec.label, picture),
  );
  const resized = new ResizeObserver(() => draw());
  resized.observe(element);
  store.on("look change", moveCursor, signal);
  store.on("theme", () => draw(), signal);
  signal.addEventListener("abort", async () => {
    resized.disconnect();
    (await plotly()).purge(plot);
  });

  return {
    element,
    update: whenChanged((next) => {
      spec = next;
      plot.ariaLabel = spec.label;
      plot.ariaBusy = "true";
      draw();
    }),
  };
}
