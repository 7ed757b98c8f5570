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
 * @property {() => void} finalize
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
  #place;
  #onClick;
  /** @type {{spec: Spec, view: VegaView} | undefined} */
  #drawn;
  /** @type {Promise<unknown>} */
  #turn = Promise.resolve();

  /** @param {string} id @param {(datum: Spec) => void} [onClick] */
  constructor(id, onClick) {
    const place = byId(id, HTMLElement);
    this.#place = place;
    this.#onClick = onClick;
    const fit = async () => this.#drawn?.view.width(place.clientWidth).runAsync();
    new ResizeObserver(() => place.clientWidth && this.#inTurn(fit)).observe(place);
  }

  /**
   * The same `spec` again costs only its new data.
   * @param {Spec} spec @param {Datasets} datasets
   */
  draw(spec, datasets = {}) {
    return this.#inTurn(async () => {
      if (this.#drawn?.spec === spec) {
        for (const [name, rows] of Object.entries(datasets)) this.#drawn.view.data(name, rows);
        return this.#drawn.view.runAsync();
      }
      this.#drawn?.view.finalize();
      /** @type {Embed} */
      const embed = Reflect.get(window, "vegaEmbed");
      const all = Object.assign({}, spec.datasets, datasets);
      const whole = { ...spec, datasets: all, width: this.#place.clientWidth };
      const { view } = await embed(this.#place, whole, EMBEDDING);
      view.addEventListener("click", (_, item) => item?.datum && this.#onClick?.(item.datum));
      this.#drawn = { spec, view };
    });
  }

  /** Vega must finish one change before the next. @param {() => Promise<unknown>} change */
  #inTurn(change) {
    this.#turn = this.#turn.then(change).catch(reportError);
    return this.#turn;
  }
}
