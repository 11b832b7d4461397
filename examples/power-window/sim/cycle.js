// Usage: node sim/cycle.js RIG [OBSTACLE_MM]
// Closes the open window with one touch, and prints as JSON what the rig's instruments read ten seconds later.

import { argv, stdout } from "node:process";
import { Door } from "./door.js";

const [rig, obstacleAt] = argv.slice(2);
const door = new Door(rig);
if (obstacleAt !== undefined) door.obstacleAt = Number(obstacleAt);
door.press("auto", 100);
door.run(9900);
stdout.write(JSON.stringify({ opening: door.position, peakForce: door.peakForce }) + "\n");
