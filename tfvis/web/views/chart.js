// A Vega-Lite chart that follows its element's width, and the page's text colour.

import { byId } from "./elements.js";

/** @import { Spec } from "../model/unpack.js" */

/**
 * @typedef {Record<string, object[]>} Datasets
 *
 * @typedef {object} VegaView
 * @property {(name: string, rows: object[]) => void} data
 * @property {(pixels: number) => VegaView} width
 * @property {() => Promise<unknown>} runAsync
 * @property {(type: "click", handle: (event: Event, item?: {datum?: Spec}) => void) => void}
 *   addEventListener
 *
 * @typedef {(place: HTMLElement, spec: Spec, options: object) => Promise<{view: VegaView}>} Embed
 */

const INK = "currentColor";
const FAINT = "#8a8f9850";
const EMBEDDING = {
  renderer: "svg",
  actions: false,
  defaultStyle: false,
  ast: true, // expressions are interpreted, since the page's policy allows no eval
  config: {
    background: "transparent",
    axis: { labelColor: INK, titleColor: INK, gridColor: FAINT, titleFontWeight: "normal" },
    legend: { labelColor: INK, titleColor: INK },
    view: { stroke: null },
  },
};

export class Chart {
  #embed;
  #latest = {};
  #width = 0;
  /** @type {VegaView | undefined} */
  #view;
  /** @type {Promise<unknown>} */
  #turn = Promise.resolve();

  /** @param {string} id @param {Spec} spec without its data @param {(datum: Spec) => void} [onClick] */
  constructor(id, spec, onClick) {
    const place = byId(id, HTMLElement);
    /** @param {Datasets} datasets */
    this.#embed = async (datasets) => {
      /** @type {Embed} */
      const embed = Reflect.get(window, "vegaEmbed");
      const whole = { ...spec, datasets: Object.assign({}, spec.datasets, datasets) };
      this.#width = place.clientWidth;
      const { view } = await embed(place, { ...whole, width: this.#width }, EMBEDDING);
      view.addEventListener("click", (_, item) => item?.datum && onClick?.(item.datum));
      this.#view = view;
    };
    // A new height, or being shown again, is no reason to draw it twice.
    const fit = async () => {
      if ([0, this.#width].includes(place.clientWidth)) return;
      this.#width = place.clientWidth;
      return this.#view?.width(this.#width).runAsync();
    };
    new ResizeObserver(() => this.#inTurn(fit)).observe(place);
  }

  /** After the first time, this costs only the latest data. @param {Datasets} datasets */
  draw(datasets) {
    this.#latest = datasets;
    this.#inTurn(async () => {
      if (datasets !== this.#latest) return;
      if (!this.#view) return this.#embed(datasets);
      for (const [name, rows] of Object.entries(datasets)) this.#view.data(name, rows);
      return this.#view.runAsync();
    });
  }

  /** Vega must finish one change before the next. @param {() => Promise<unknown>} change */
  #inTurn(change) {
    this.#turn = this.#turn.then(change).catch(reportError);
  }
}
