// The view's settings, which live in the address's fragment: #view=tour&step=5

/** @typedef {Record<string, string | number | null>} Changes null puts a setting back */

const WRITE_EVERY = 150; // milliseconds: browsers refuse an address that changes with every frame

export class Settings {
  #values = new URLSearchParams(location.hash.slice(1));
  #onChange;
  #keep;
  #lastWritten = -Infinity;
  #timer = 0;

  /**
   * @param {() => void} onChange
   * @param {(fragment: string, isNewPlace: boolean) => void} keep what stores them
   */
  constructor(onChange, keep = writeAddress) {
    this.#onChange = onChange;
    this.#keep = keep;
    addEventListener("hashchange", () => this.arrive(location.hash.slice(1)));
  }

  /** @param {string} name */
  text(name) {
    return this.#values.get(name);
  }

  /** @param {string} name */
  isOn(name) {
    return this.text(name) !== "off";
  }

  /** Any number, or else null. @param {string} name */
  decimal(name) {
    const value = Number(this.text(name) || Number.NaN);
    return Number.isFinite(value) ? value : null;
  }

  /**
   * A whole number from `start` up to `stop`, or else null.
   * @param {string} name @param {number} start @param {number} stop
   */
  number(name, start, stop) {
    const value = this.decimal(name) ?? Number.NaN;
    return Number.isInteger(value) && value >= start && value < stop ? value : null;
  }

  /**
   * A small change, such as a drag. @param {Changes} changes
   * @param {number} pause milliseconds before it is stored, for the picture to be drawn first
   */
  update(changes, pause = 0) {
    this.#change(changes);
    this.#onChange();
    clearTimeout(this.#timer);
    const wait = Math.max(pause, this.#lastWritten + WRITE_EVERY - performance.now());
    if (wait > 0) this.#timer = setTimeout(() => this.#write(false), wait);
    else this.#write(false);
  }

  /**
   * A move to another place, which Back undoes. Of the old settings, only those `kept` stay.
   * @param {Changes} changes @param {string[]} kept
   */
  go(changes, kept = []) {
    this.#write(false);
    this.#values = new URLSearchParams([...this.#values].filter(([name]) => kept.includes(name)));
    this.#change(changes);
    this.#onChange();
    this.#write(true);
  }

  /** Takes settings that are already stored. @param {string} fragment */
  arrive(fragment) {
    clearTimeout(this.#timer);
    this.#values = new URLSearchParams(fragment);
    this.#onChange();
  }

  /** @param {Changes} changes */
  #change(changes) {
    for (const [name, value] of Object.entries(changes)) {
      if (value === null) this.#values.delete(name);
      else this.#values.set(name, String(value));
    }
  }

  /** @param {boolean} isNewPlace */
  #write(isNewPlace) {
    clearTimeout(this.#timer);
    this.#lastWritten = performance.now();
    this.#keep(String(this.#values), isNewPlace);
  }
}

/** @param {string} fragment @param {boolean} isNewPlace */
function writeAddress(fragment, isNewPlace) {
  if (fragment === String(new URLSearchParams(location.hash.slice(1)))) return;
  try {
    history[isNewPlace ? "pushState" : "replaceState"](null, "", `#${fragment}`);
  } catch {
    // Some frames have no address of their own. The page works there all the same.
  }
}
