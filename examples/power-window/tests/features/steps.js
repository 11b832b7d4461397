import assert from "node:assert/strict";
import { Given, Then, When } from "@cucumber/cucumber";
import { Door } from "../../sim/door.js";

Given("a window that is open by {int} mm", function (opening) {
  this.door = new Door(this.parameters.rig, { rainClosing: this.parameters.rainClosing });
  this.door.position = opening;
});

Given("an obstacle at {int} mm", function (opening) {
  this.door.obstacleAt = opening;
});

When("the driver holds {string} for {int} s", function (button, seconds) {
  this.door.press(button, seconds * 1000);
});

When("it rains for {int} s", function (seconds) {
  this.door.rain = true;
  this.door.run(seconds * 1000);
});

Then("the window is closed", function () {
  assert.equal(this.door.position, 0);
});

Then("the window comes to rest between {int} and {int} mm", function (least, most) {
  this.door.run(500);
  const { position } = this.door;
  assert.ok(least <= position && position <= most, `the window is open by ${position.toFixed(1)} mm`);
  this.door.run(500);
  assert.ok(Math.abs(this.door.position - position) < 0.1, "the window is still moving");
});
