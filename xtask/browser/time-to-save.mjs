// Usage: node time-to-save.mjs URL ID
// Edits the title of the entity ID in the editor at URL several times, and prints the median seconds from pressing
// Save until the page shows the new title. The last edit puts the title back.

import { launch } from "./chromium.mjs";

const ROUNDS = 5;

const [url, id] = process.argv.slice(2);
if (!id) {
  console.error("usage: node time-to-save.mjs URL ID");
  process.exit(2);
}

/** Runs in the page, so that the driver's round trips are not counted. */
function saveAndWait(title) {
  const { document, MutationObserver, requestAnimationFrame } = globalThis;
  return new Promise((resolve, reject) => {
    const start = performance.now();
    const observer = new MutationObserver(() => {
      const refusal = document.querySelector("dialog [role=alert]");
      if (!refusal && !document.querySelector("main h1").textContent.endsWith(title)) return;
      observer.disconnect();
      if (refusal) reject(new Error(refusal.textContent));
      else requestAnimationFrame(() => resolve((performance.now() - start) / 1000));
    });
    observer.observe(document.body, { childList: true, subtree: true });
    document.querySelector("dialog [type=submit]").click();
  });
}

const browser = await launch();
try {
  const page = await browser.newPage();
  page.setDefaultTimeout(300_000);
  await page.goto(url);
  await page.locator("main h1").waitFor();
  await page.goto(new URL(`#/entity/${encodeURIComponent(id)}`, url).href);
  const input = page
    .locator("dialog")
    .getByLabel(/^(Title|Name)/)
    .first();
  const seconds = [];
  let original;
  for (let round = 1; round <= ROUNDS; round++) {
    await page.getByRole("button", { name: "Edit", exact: true }).click();
    original ??= await input.inputValue();
    const title = round === ROUNDS ? original : `${original} (${round})`;
    await input.fill(title);
    seconds.push(await page.evaluate(saveAndWait, title));
  }
  console.log(seconds.sort((a, b) => a - b)[Math.floor(ROUNDS / 2)].toFixed(3));
} finally {
  await browser.close();
}
