// What the browser tests share: the binary, scratch projects, and pages that fail a test on any error.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { after } from "node:test";
import { fileURLToPath } from "node:url";

import { launch } from "../../../xtask/browser/chromium.mjs";

export const root = fileURLToPath(new URL("../../..", import.meta.url));
export const binary = path.resolve(process.env.TRACELOCK ?? path.join(root, "target/debug/tracelock"));

const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "tracelock-browser-"));
let browser;

after(async () => {
  await (await browser)?.close();
  fs.rmSync(scratch, { recursive: true, force: true });
});

/** A new directory with these files, on top of a copy of an example if one is named. */
export function project(files = {}, example = undefined) {
  const directory = fs.mkdtempSync(path.join(scratch, "project-"));
  const filter = (source) => path.basename(source) !== "node_modules";
  if (example) fs.cpSync(path.join(root, "examples", example), directory, { recursive: true, filter });
  for (const [name, text] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(directory, name)), { recursive: true });
    fs.writeFileSync(path.join(directory, name), text);
  }
  return directory;
}

export function tracelock(directory, ...args) {
  return spawnSync(binary, args, { cwd: directory, encoding: "utf8" });
}

/**
 * Opens a page for the test `t`, which then fails on an exception, a console error or a breach of the CSP.
 * `allowed` matches console errors that the test expects. The other options are those of a Playwright context.
 */
export async function open(t, url, { allowed, ...options } = {}) {
  const context = await (await (browser ??= launch())).newContext(options);
  const page = await context.newPage();
  const errors = [];
  page.setDefaultTimeout(20_000);
  page.requests = [];
  page.on("request", (request) => page.requests.push(request.url()));
  page.on("pageerror", (error) => errors.push(error.stack));
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  t.after(async () => {
    await context.close();
    assert.deepEqual(
      errors.filter((text) => !allowed?.test(text)),
      [],
    );
  });
  await page.goto(url);
  return page;
}
