import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { Controller } from "../../window/controller.js";

const halfOpen = { button: "none", position: 200, load: 30, rain: false };

describe("sensor_fault", () => {
  it("stops_automatic_closing", () => {
    const controller = new Controller();
    assert.equal(controller.step({ ...halfOpen, button: "auto" }), "close");
    assert.equal(controller.step({ ...halfOpen, load: null }), "stop");
    assert.equal(controller.step(halfOpen), "stop");
  });

  it("refuses_automatic_closing", () => {
    assert.equal(new Controller().step({ ...halfOpen, button: "auto", load: null }), "stop");
  });
});
