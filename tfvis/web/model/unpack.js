// Opens the blocks of data that document.py and weights.py wrote.

import { Tokenizer } from "./tokens.js";

/**
 * @typedef {object} Tap
 * @property {"static" | "dynamic" | "fixed"} kind
 * @property {number} spacing its regular distance from the centre tap
 * @property {number[]} weight
 * @property {number} [offset] a static tap's
 * @property {{key: number[], odds: number[]}} [pointer] what moves a dynamic tap, or else:
 * @property {{kernel: number[], bias: number}} [conv]
 *
 * @typedef {{bias: number, votes: number[], taps: Tap[]}} Filter `votes` has a weight a label
 *
 * @typedef {object} Network
 * @property {number} dimensions of one word table
 * @property {string[]} lacks the words of the tables that only its twin knows
 * @property {number} reach
 * @property {number[]} baseline the logits when no filter fires
 * @property {boolean} hasBand its three labels lie on one scale, with neutral in the middle
 * @property {boolean} hasOffsets
 * @property {{narrow: number[][], filters: Filter[]}[]} banks the filters of each width
 *
 * @typedef {object} Shared by a model and its twin
 * @property {string[]} labels
 * @property {string[]} colours each label's
 * @property {string[]} ignore phrases
 *
 * @typedef {object} Lookup
 * @property {Tokenizer} tokenizer
 * @property {Map<string, number>} rows each word's
 * @property {(row: number) => Float32Array[]} vectors a word's two
 *
 * @typedef {Network & Shared & Lookup} Model
 * @typedef {(at: number) => number} Table a word table's values, end to end and unscaled
 * @typedef {Record<string, unknown>} Spec
 *
 * @typedef {object} Preset
 * @property {string} name
 * @property {boolean} [isFound] by the model, in real texts
 * @property {string | null} [leans] the right answer
 * @property {Record<string, string>} settings its text, words and fillers
 *
 * @typedef {object} Card
 * @property {number} filter
 * @property {number} fires in this share of texts
 * @property {string | null} favours a label
 * @property {string[]} words those that its taps score highest
 * @property {[words: string, example: string][]} patterns
 *
 * @typedef {object} Contents
 * @property {Model} model
 * @property {() => Promise<Model | null>} twin unpacks it, if there is one
 * @property {string} text the one to open on
 * @property {{title: string, settings: Record<string, string>, caption: string}[]} lesson
 * @property {string} leftOut what the page lacks of the model
 * @property {boolean} isHosted it is the tour alone, in the app
 * @property {string[]} examples
 * @property {string} fillers the stock ones, with | between
 * @property {Preset[]} presets
 * @property {Card[]} cards
 * @property {Record<number, string>} shapes an SVG for each filter whose taps move
 * @property {Spec} figure5
 * @property {Spec} joints
 */

/** @returns {Promise<Contents>} */
export async function unpack() {
  const [json, packedScales] = await Promise.all(["contents", "scales"].map(unzipped));
  const { shared, networks, ...exhibits } = JSON.parse(new TextDecoder().decode(json));
  const scales = new Float32Array(packedScales);

  /** @param {number} number @returns {Promise<Table>} */
  async function table(number) {
    const blocks = await Promise.all([`coarse${number}`, `fine${number}`].map(unzipped));
    const [coarse, fine] = blocks.map((block) => new Int8Array(block));
    return (at) => coarse[at] + fine[at] / 255;
  }

  /** @param {Network} network @param {Table[]} tables @returns {Model} */
  function modelOf(network, tables) {
    const { dimensions } = network;
    /** @type {Map<string, number>} */
    const rows = new Map();
    for (const word of shared.words) rows.set(word, rows.size);
    for (const word of network.lacks) rows.delete(word);
    /** A later table holds its difference from the first. @param {number} row */
    const vectors = (row) =>
      tables.map((own) =>
        new Float32Array(dimensions).map((_, column) => {
          const at = row * dimensions + column;
          return (first(at) + (own === first ? 0 : own(at))) * scales[row];
        }),
      );
    const tokenizer = new Tokenizer(shared.tokenizer, rows);
    return { ...shared, ...network, tokenizer, rows, vectors };
  }

  const [first, second] = await Promise.all([0, 1].map(table));
  const openTwin = async () =>
    networks[1] ? modelOf(networks[1], await Promise.all([2, 3].map(table))) : null;
  /** @type {Promise<Model | null> | undefined} */
  let opened;
  const twin = () => (opened ??= openTwin());
  return { ...exhibits, model: modelOf(networks[0], [first, second]), twin };
}

/** @param {string} id */
function unzipped(id) {
  const text = document.getElementById(id)?.textContent ?? "";
  // Browsers have had the quick way since 2025.
  const quick = Reflect.get(Uint8Array, "fromBase64");
  const bytes = quick?.(text) ?? Uint8Array.from(atob(text), (each) => each.charCodeAt(0));
  const stream = new Response(bytes).body?.pipeThrough(new DecompressionStream("deflate"));
  return new Response(stream).arrayBuffer();
}
