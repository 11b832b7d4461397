// The window's control logic. Positions are millimetres of opening, so 0 is closed.

export const TRAVEL_MM = 400;
const PINCH_RISE_N = 50;
// More than the 125 mm required, so that the glass is clear of the obstacle by that much.
const REVERSAL_MM = 140;

export class Controller {
  #rainClosing;
  #mode = "manual";
  #lowestLoad = Infinity;
  #reverseTo = 0;
  #lockedOut = false;

  constructor({ rainClosing = false } = {}) {
    this.#rainClosing = rainClosing;
  }

  /**
   * One control cycle. `button` is "none", "open", "close" or "auto", and `load` is the motor's load in newtons, or
   * null if its sensor has failed. Returns the motor command: "open", "close" or "stop".
   */
  step({ button, position, load, rain }) {
    // After a pinch only the driver may close again; else rain would drive the glass back into the obstacle.
    if (button === "none" && !rain) this.#lockedOut = false;

    if (this.#mode === "reversing") {
      if (position < this.#reverseTo) return "open";
      this.#mode = "manual";
    }
    if (button === "open" || button === "close") {
      this.#mode = "manual";
      const atEnd = button === "open" ? position >= TRAVEL_MM : position <= 0;
      return atEnd ? "stop" : button;
    }
    if (this.#mode === "manual" && (button === "auto" || (rain && this.#rainClosing && !this.#lockedOut))) {
      this.#mode = "automatic";
      this.#lowestLoad = Infinity;
    }
    return this.#mode === "automatic" ? this.#closeAutomatically(position, load) : "stop";
  }

  #closeAutomatically(position, load) {
    if (position <= 0 || !Number.isFinite(load)) {
      this.#mode = "manual";
      return "stop";
    }
    // Friction varies with temperature, so a pinch is a rise in the load and not a fixed level.
    this.#lowestLoad = Math.min(this.#lowestLoad, load);
    if (load - this.#lowestLoad < PINCH_RISE_N) return "close";

    this.#mode = "reversing";
    this.#reverseTo = Math.min(position + REVERSAL_MM, TRAVEL_MM);
    this.#lockedOut = true;
    return "open";
  }
}
