import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { report, visit } from "./reports.mjs";
import { open, project } from "./support.mjs";

const markup = (name) => `</script><!--<img src=x onerror=alert(1)><u>${name}</u>&amp;`;
const xml = (name) => markup(name).replaceAll("&", "&amp;").replaceAll("<", "&lt;");

/** Visits all that links lead to, and prints. Each of `expected` is a route and the markup that it must show as text. */
async function assertStaysText(t, url, expected) {
  const page = await open(t, url);
  const [routes, texts] = [new Set(["#/overview"]), new Map()];
  const intruders = () => page.evaluate(() => document.querySelectorAll("img, u").length);
  for (const route of routes) {
    texts.set(route, await visit(page, route));
    assert.doesNotMatch(texts.get(route), /cannot be shown|^Not found|undefined|\[object/, route);
    assert.equal(await intruders(), 0, route);
    const links = await page.evaluate(() => [...document.querySelectorAll('a[href^="#/"]')].map((link) => link.hash));
    for (const link of links) if (!link.includes("?")) routes.add(link);
  }
  for (const [route, names] of Object.entries(expected)) {
    const text = [...texts].filter(([it]) => it.startsWith(`#/${route}`)).join();
    for (const name of names) assert.ok(text.includes(markup(name)), `${name} in ${route}`);
  }
  await page.evaluate(() => dispatchEvent(new Event("beforeprint")));
  assert.equal(await intruders(), 0);
}

test("markup in a YAML model, its results and its documents stays text", async (t) => {
  const requirement = {
    id: "REQ-1",
    title: markup("title"),
    description: markup("description"),
    owner: markup("owner"),
    tags: [markup("tag")],
    notes: [{ kind: "todo", text: markup("note") }],
    quotes: [{ selector: "lines:1", quote: markup("quote") }],
  };
  const properties = { requirement: "REQ-1", given: xml("given"), then: xml("then") };
  const directory = project({
    "manual.txt": `${markup("quote")}\n`,
    "model.yaml": JSON.stringify({
      sources: [{ id: "manual", uri: "manual.txt", format: "text", selector: "lines:1" }],
      requirements: [requirement],
      risks: [{ id: "RISK-1", title: markup("risk"), severity: "high", likelihood: "rare" }],
      mitigations: [{ id: "MIT-1", title: markup("mitigation"), mitigates: ["RISK-1"], implemented_by: ["REQ-1"] }],
    }),
    "results.xml": `<testsuite name="s"><testcase name="${xml("name")}"><failure message="${xml("message")}"/><properties>
      ${Object.entries(properties)
        .map(([name, value]) => `<property name="${name}" value="${value}"/>`)
        .join("")}
      </properties></testcase>
      <testcase name="stray"><properties><property name="requirement" value="&lt;u>REQ-2&lt;/u>"/></properties></testcase></testsuite>`,
  });
  await assertStaysText(
    t,
    report(directory, "--model", "model.yaml", "--evidence", "results.xml", "--title", markup("report")),
    {
      overview: ["name", "message"],
      requirements: ["title", "tag"],
      "entity/REQ-1": ["title", "description", "owner", "note", "quote", "name", "message", "mitigation"],
      "case/": ["name", "message", "given", "then"],
      risks: ["risk"],
      sources: ["quote"],
      gaps: ["title", "note"],
      "unit-tests": ["name", "given", "title"],
    },
  );
});

test("markup in a Markdown model stays text", async (t) => {
  const directory = project({}, "power-window");
  for (const name of fs.readdirSync(directory, { recursive: true }).filter((it) => /^model.*\.md$/.test(it))) {
    const file = path.join(directory, name);
    const text = fs.readFileSync(file, "utf8");
    const fields = `$1: "${markup("title")}"\ncustom_fields: {supplier: "${markup("custom")}"}`;
    if (/^id:/m.test(text)) fs.writeFileSync(file, text.replace(/^(title|name): .*$/m, fields));
  }
  await assertStaysText(t, report(directory), {
    "entity/REQ-": ["title", "custom"],
    matrix: ["title"],
    plans: ["title"],
    safety: ["title"],
  });
});
