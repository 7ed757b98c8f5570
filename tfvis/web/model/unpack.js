// Opens the blocks of data that document.py and weights.py wrote.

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
 * @typedef {object} Described
 * @property {string[]} labels
 * @property {number} tokenizer its version
 * @property {string[]} words
 * @property {number} dimensions of one word table
 * @property {number} reach
 * @property {number[]} baseline the logits when no filter fires
 * @property {{narrow: number[][], filters: Filter[]}[]} banks the filters of each width
 *
 * @typedef {object} Lookup
 * @property {Map<string, number>} rows each word's
 * @property {(row: number) => Float32Array} vectors a word's two, end to end
 *
 * @typedef {Described & Lookup} Model
 * @typedef {Record<string, unknown>} Spec
 *
 * @typedef {object} Preset
 * @property {string} name
 * @property {{text: string, gap: number}[]} sentences
 * @property {number} filter the one to draw
 * @property {string} line what that filter does
 * @property {Spec} chart
 * @property {string} verdict
 *
 * @typedef {object} Contents
 * @property {Model} model
 * @property {string} text the one to open on
 * @property {Spec} figure5
 * @property {Preset[]} gaps
 * @property {Record<number, Spec>} shapes Figure 6, by its number of columns
 */

/** @returns {Promise<Contents>} */
export async function unpack() {
  const blocks = await Promise.all(["contents", "scales", "coarse", "fine"].map(unzipped));
  const contents = JSON.parse(new TextDecoder().decode(blocks[0]));
  const scales = new Float32Array(blocks[1]);
  const coarse = new Int8Array(blocks[2]);
  const fine = new Int8Array(blocks[3]);
  /** @type {Described} */
  const described = contents.model;
  const { dimensions, words } = described;
  const table = dimensions * words.length;
  for (let at = 0; at < table; at++) coarse[table + at] += coarse[at];
  /** @type {Lookup} */
  const lookup = {
    rows: new Map(words.map((word, row) => [word, row])),
    vectors: (row) =>
      new Float32Array(2 * dimensions).map((_, column) => {
        const at = (column < dimensions ? 0 : table) + row * dimensions + (column % dimensions);
        return (coarse[at] + fine[at] / 255) * scales[row];
      }),
  };
  return { ...contents, model: { ...described, ...lookup } };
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
