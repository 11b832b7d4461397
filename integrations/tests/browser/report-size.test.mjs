import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import fs from "node:fs";
import { test } from "node:test";
import zlib from "node:zlib";

import { column, pdfText, report, shown, visit } from "./reports.mjs";
import { open, project, root } from "./support.mjs";

function generated(count, casesOfEach) {
  const numbers = Array.from({ length: count }, (_, at) => at + 1);
  const requirements = numbers.map((n) => ({
    id: `REQ-${n}`,
    title: `Größe ${n}`,
    description: `Text ${n} ends.`,
    satisfies: ["UN-1"],
  }));
  const testCase = (n, at) =>
    `<testcase name="case_${n}_${at}_"><properties><property name="requirement" value="REQ-${n}"/></properties></testcase>`;
  const directory = project({
    "model.yaml": JSON.stringify({ user_needs: [{ id: "UN-1", title: "All" }], requirements }),
    "results.xml": `<testsuite name="s">${numbers.flatMap((n) => Array.from({ length: casesOfEach }, (_, at) => testCase(n, at))).join("")}</testsuite>`,
  });
  return report(directory, "--model", "model.yaml", "--evidence", "results.xml");
}

test("a packed report pages, filters and links", async (t) => {
  const url = generated(600, 9);
  assert.match(fs.readFileSync(new URL(url), "utf8"), /application\/gzip/);
  const page = await open(t, `${url}#/requirements`);
  assert.match(await shown(page), /1–100 of 600/);
  await page.getByRole("button", { name: "Last" }).click();
  assert.equal((await column(page, 1)).at(-1), "REQ-600");
  await page.keyboard.type("/599");
  assert.deepEqual(await column(page, 2), ["Größe 599"]);
  assert.match(await visit(page, "#/entity/REQ-599"), /Text 599 ends[^]*case_599_8_/);
  assert.match(await visit(page, "#/cases?q=case_42_"), /9 of 5,400/);

  // A browser lays the pages out straight after this event.
  await page.evaluate(() => dispatchEvent(new Event("beforeprint")));
  assert.equal(await page.evaluate(() => document.querySelectorAll(".paper .sheet").length), 601);
});

test("long lists are printed whole, with their headers on each page", async (t) => {
  const page = await open(t, generated(105, 1));
  const text = pdfText(await page.pdf({ preferCSSPageSize: true }));
  assert.equal(text.match(/^REQ-\d+ Größe \d+ .*VERIFIED/gm).length, 105);
  assert.equal(text.match(/Text \d+ ends\./g).length, 105);
  assert.ok(text.match(/Id Title Verdict/g).length > 1);
});

test("gunzip agrees with zlib on every kind of block, and refuses damage", async () => {
  const source = fs.readFileSync(`${root}/crates/tracelock-report/web/inflate.js`);
  const { gunzip } = await import(`data:text/javascript;base64,${source.toString("base64")}`);
  const noise = createHash("shake256", { outputLength: 30_000 }).digest();
  for (const data of [
    Buffer.alloc(0),
    Buffer.alloc(70_000, "a"),
    source,
    Buffer.concat([noise, source, noise, noise]),
  ]) {
    for (const options of [{ level: 0 }, { level: 1 }, { level: 9 }, { strategy: zlib.constants.Z_FIXED }]) {
      assert.ok(data.equals(gunzip(zlib.gzipSync(data, options))));
    }
  }
  const packed = zlib.gzipSync(source);
  assert.throws(() => gunzip(Buffer.concat([packed.subarray(0, 500), packed.subarray(-8)])), /damaged/);
});
