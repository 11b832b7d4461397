// Prints the seconds from navigation until FILE is parsed, SELECTOR is visible and the page has answered a key press.
// A page that is still being parsed may show its top, but a search would miss the rest.

import { pathToFileURL } from "node:url";

import { launch } from "./chromium.mjs";

const [file, selector] = process.argv.slice(2);
if (!file || !selector) {
  console.error("usage: node time-to-usable.mjs FILE SELECTOR");
  process.exit(2);
}

const browser = await launch();
try {
  const page = await browser.newPage();
  page.setDefaultTimeout(600_000);
  // The page keeps the time itself, so that the driver's own delays count as little as they can.
  await page.addInitScript((selector) => {
    const frame = () => new Promise(requestAnimationFrame);
    const pressed = new Promise((resolve) => addEventListener("keydown", resolve, { capture: true }));
    globalThis.visible = (async () => {
      while (!document.querySelector(selector)?.checkVisibility()) await frame();
    })();
    globalThis.answered = pressed.then(frame).then(() => performance.now());
  }, selector);
  await page.goto(pathToFileURL(file).href, { waitUntil: "domcontentloaded" });
  await page.evaluate(() => globalThis.visible);
  await page.keyboard.press("Tab");
  console.log(((await page.evaluate(() => globalThis.answered)) / 1000).toFixed(3));
} finally {
  await browser.close();
}
