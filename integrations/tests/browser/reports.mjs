// Writing reports, and reading what a page shows.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";

import { tracelock } from "./support.mjs";

/** Returns the report's URL. */
export function report(directory, ...args) {
  const file = path.join(fs.mkdtempSync(`${directory}-report`), "report.html");
  const { stderr } = tracelock(directory, "report", "--html", file, ...args);
  assert.ok(fs.existsSync(file), stderr);
  return pathToFileURL(file).href;
}

export const shown = (page) => page.locator("main:not([aria-busy]):has(h1)").innerText();

/** Goes to a route, and returns its text. */
export async function visit(page, route) {
  await page.evaluate(async (hash) => {
    if (location.hash === hash) return;
    location.hash = hash;
    await new Promise((resolve) => addEventListener("hashchange", resolve, { once: true }));
  }, route);
  return shown(page);
}

export const column = (page, at) => page.locator(`main tbody td:nth-child(${at})`).allInnerTexts();

export const pdfText = (pdf) => execFileSync("pdftotext", ["-raw", "-", "-"], { input: pdf, encoding: "utf8" });
