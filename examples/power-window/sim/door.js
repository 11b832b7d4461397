// A simulated door around the real controller, in steps of one millisecond. Its figures are invented.

import { Controller, TRAVEL_MM } from "../window/controller.js";

const OBSTACLE_N_PER_MM = 10;

export const RIGS = {
  "TE-BENCH-001": { speedMmPerMs: 0.12, frictionN: 30, motorLagMs: 15, sensorLagMs: 10 },
  "TE-COLD-001": { speedMmPerMs: 0.08, frictionN: 85, motorLagMs: 30, sensorLagMs: 35 },
};

export class Door {
  position = TRAVEL_MM;
  button = "none";
  rain = false;
  obstacleAt = null;
  peakForce = 0;
  #rig;
  #controller;
  #speed = 0;
  #sensedLoad;

  constructor(rig, options) {
    this.#rig = RIGS[rig];
    if (!this.#rig) throw new Error(`no rig is called ${rig}`);
    this.#controller = new Controller(options);
    this.#sensedLoad = this.#rig.frictionN;
  }

  run(milliseconds) {
    const { speedMmPerMs, frictionN, motorLagMs, sensorLagMs } = this.#rig;
    for (let elapsed = 0; elapsed < milliseconds; elapsed++) {
      const force = Math.max(0, (this.obstacleAt ?? 0) - this.position) * OBSTACLE_N_PER_MM;
      this.peakForce = Math.max(this.peakForce, force);
      this.#sensedLoad += (frictionN + force - this.#sensedLoad) / sensorLagMs;

      const { button, position, rain } = this;
      const command = this.#controller.step({ button, position, rain, load: this.#sensedLoad });
      const wanted = { open: speedMmPerMs, close: -speedMmPerMs, stop: 0 }[command];
      this.#speed += (wanted - this.#speed) / motorLagMs;
      this.position = Math.min(Math.max(position + this.#speed, 0), TRAVEL_MM);
    }
  }

  press(button, milliseconds) {
    this.button = button;
    this.run(milliseconds);
    this.button = "none";
  }
}
