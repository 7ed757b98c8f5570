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
 * @property {[number, number]} tables the numbers of its fixed word table and its tuned one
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
 * @typedef {Record<string, unknown>} Spec
 *
 * @typedef {object} Scope the two-clause task
 * @property {[number, number]} ends the labels for bad and for good
 * @property {{gap: number, sentences: [text: string, isPositive: boolean][]}[]} pairs
 * @property {Spec} chart
 * @property {string[]} findings
 *
 * @typedef {object} Card
 * @property {number} filter
 * @property {boolean} matters
 * @property {number} fires in this share of texts
 * @property {number | null} favours a label
 * @property {Record<number, [offset: number, texts: number][]>} moves by dynamic tap
 * @property {string[]} words those that its taps score highest
 * @property {[words: string, example: string][]} patterns
 *
 * @typedef {object} Contents
 * @property {Model} model
 * @property {() => Promise<Model | null>} twin
 * @property {string} text the one to open on
 * @property {{title: string, settings: string, caption: string}[]} lesson
 * @property {number} leftOut how many of the model's words the page lacks
 * @property {boolean} [isHosted] it is the tour alone, in the app, and lacks the rest:
 * @property {Spec} figure5
 * @property {Scope | null} scope
 * @property {{rule: string, cards: Card[]} | null} atlas
 */

/** @returns {Promise<Contents>} */
export async function unpack() {
  const [json, packedScales] = await Promise.all(["contents", "scales"].map(unzipped));
  const { shared, networks, ...exhibits } = JSON.parse(new TextDecoder().decode(json));
  const scales = new Float32Array(packedScales);
  /** @type {Map<string, number>} */
  const rows = new Map();
  for (const word of shared.words) rows.set(word, rows.size);
  const tokenizer = new Tokenizer(shared.tokenizer, rows);

  /** @param {Network} network @returns {Promise<Model>} */
  async function opened(network) {
    const { dimensions } = network;
    const [first, ...tables] = await Promise.all([0, ...network.tables].map(wordTable));
    /** @param {number} row */
    const vectors = (row) =>
      tables.map(({ coarse, fine }) =>
        new Float32Array(dimensions).map((_, column) => {
          const at = row * dimensions + column;
          // A later table holds its difference from the first, which wraps around as a byte does.
          const steps = coarse === first.coarse ? coarse[at] : first.coarse[at] + coarse[at];
          return (((steps << 24) >> 24) + fine[at] / 255) * scales[row];
        }),
      );
    return { ...shared, ...network, tokenizer, rows, vectors };
  }
  const twin = async () => (networks[1] ? opened(networks[1]) : null);
  return { ...exhibits, model: await opened(networks[0]), twin };
}

/** @type {Promise<{coarse: Int8Array, fine: Int8Array}>[]} */
const wordTables = [];

/** Each is unzipped when it is first needed. @param {number} number */
function wordTable(number) {
  wordTables[number] ??= Promise.all([`coarse${number}`, `fine${number}`].map(unzipped)).then(
    ([coarse, fine]) => ({ coarse: new Int8Array(coarse), fine: new Int8Array(fine) }),
  );
  return wordTables[number];
}

/** @param {string} id */
function unzipped(id) {
  const binary = atob(document.getElementById(id)?.textContent ?? "");
  const bytes = new Uint8Array(binary.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = binary.charCodeAt(index);
  const stream = new ReadableStream({
    start(controller) {
      controller.enqueue(bytes);
      controller.close();
    },
  });
  return new Response(stream.pipeThrough(new DecompressionStream("deflate"))).arrayBuffer();
}
