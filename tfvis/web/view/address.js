// The view's settings, which live in the address's fragment: #text=Not+bad&reason=1

/** @typedef {Record<string, string | number | null>} Changes null puts a setting back */

export class Settings {
  #values = new URLSearchParams(location.hash.slice(1));
  #onChange;

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.#onChange = onChange;
    addEventListener("hashchange", () => {
      this.#values = new URLSearchParams(location.hash.slice(1));
      onChange();
    });
    // A browser may have refused the last of many quick changes.
    addEventListener("focusout", () => this.#write());
  }

  /** @param {string} name */
  text(name) {
    return this.#values.get(name);
  }

  /** @param {string} name */
  isOn(name) {
    return this.text(name) !== "off";
  }

  /**
   * A whole number from `start` up to `stop`, or else null.
   * @param {string} name @param {number} start @param {number} stop
   */
  number(name, start, stop) {
    const value = Number(this.text(name) || Number.NaN);
    return Number.isInteger(value) && value >= start && value < stop ? value : null;
  }

  /** @param {Changes} changes */
  update(changes) {
    for (const [name, value] of Object.entries(changes)) {
      if (value === null) this.#values.delete(name);
      else this.#values.set(name, String(value));
    }
    this.#onChange();
    this.#write();
  }

  #write() {
    const fragment = String(this.#values);
    if (fragment === location.hash.slice(1)) return;
    try {
      history.replaceState(null, "", `#${fragment}`);
    } catch {
      // Some frames have no address of their own. The page works there all the same.
    }
  }
}
