import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { column, pdfText, report, shown, visit } from "./reports.mjs";
import { open, project } from "./support.mjs";

function failingPump() {
  const directory = project({}, "infusion-pump");
  const file = path.join(directory, "results/pytest.xml");
  const failure = `><failure message="12.4 is not 12.3 in ${directory}/pump/dose.py"/></testcase>`;
  fs.writeFileSync(
    file,
    fs.readFileSync(file, "utf8").replace(/(name="test_rounding_is_downwards"[^>]*)\/>/, `$1${failure}`),
  );
  return directory;
}

const failing = report(failingPump(), "--source-url", "https://example.org/blob/{path}#L{line}");
const powerWindow = project({}, "power-window");

test("it opens on the answer, and leads to the failure without the network", async (t) => {
  const page = await open(t, failing);
  assert.match(await shown(page), /Not releasable[^]*12\.4 is not 12\.3[^]*fix the code or the test/);
  await page.locator("main").getByRole("link", { name: "REQ-2" }).first().click();
  await page.getByRole("heading", { name: "REQ-2 Calculate the rate" }).waitFor();
  assert.match(await shown(page), /REQ-1[^]*UN-1[^]*failed\s+tests\.test_dose::test_rounding_is_downwards/);
  assert.match(
    await page.locator("td a.source").first().getAttribute("href"),
    /^https:\/\/example\.org\/blob\/tests\/test_dose\.py#L\d+$/,
  );

  await page.locator("td a.case").first().click();
  await page.reload();
  assert.match(await shown(page), /test_rounding_is_downwards[^]*Counts for\s+REQ-2/);
  assert.match(await visit(page, "#/entity/100%"), /Not found[^]*“100%”/);
  assert.deepEqual(
    page.requests.filter((url) => !url.startsWith(failing) && !url.startsWith("data:")),
    [],
  );
});

test("a link to a gap or a shortfall shows no other", async (t) => {
  const model = `user_needs: [{id: UN-1, title: Stay warm}]
requirements:
  - {id: REQ-1, title: Heat, satisfies: [UN-1]}
  - {id: REQ-10, title: Stop, satisfies: [UN-1]}
`;
  const page = await open(t, report(project({ "requirements/model.yaml": model })));
  for (const view of ["#/gaps", "#/gate"]) {
    assert.match(await visit(page, view), /REQ-10/);
    const row = page.locator("tr", { has: page.getByRole("link", { name: "REQ-1", exact: true }) });
    const linked = await visit(page, await row.locator("a.permalink").first().getAttribute("href"));
    assert.match(linked, /REQ-1\b/);
    assert.doesNotMatch(linked, /REQ-10/);
  }
});

test("a pass for a part, or without a lock, is not called releasable", async (t) => {
  const page = await open(t, report(powerWindow));
  assert.match(await shown(page), /Releasable[^]*There is no lock/);
  await page.goto(report(powerWindow, "--config", "CONF-BASE-001"));
  assert.match(await shown(page), /passes, with limits[^]*part of the product only.*CONF-BASE-001/);
  await page.goto(report(project({}, "infusion-pump"), "--no-lock"));
  assert.match(await shown(page), /passes, with limits[^]*No lock was demanded/);
});

test("the keyboard searches and follows links, and filters survive a reload", async (t) => {
  const page = await open(t, `${failing}#/requirements`);
  await shown(page);
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  assert.equal(await page.locator(":focus").getAttribute("id"), "main");
  await page.keyboard.type("/rounded DOWN");
  assert.deepEqual(await column(page, 1), ["REQ-2"]);
  await page.locator("td a").focus();
  await page.keyboard.press("Enter");
  assert.equal(await page.locator("h1:focus").innerText(), "REQ-2 Calculate the rate");

  await page.goBack();
  assert.equal(await page.getByRole("searchbox").inputValue(), "rounded DOWN");
  await page.getByRole("searchbox").clear();
  await page.getByLabel("Verdict").selectOption("FAILED");
  await page.reload();
  await shown(page);
  assert.deepEqual(await column(page, 1), ["REQ-1", "REQ-2"]);
});

test("the theme follows the system until it is switched, and a narrow window has a menu", async (t) => {
  const page = await open(t, failing, { colorScheme: "dark", viewport: { width: 360, height: 700 } });
  const isDark = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor.match(/\d+/)[0] < 128);
  assert.equal(await isDark(), true);
  await page.getByRole("button", { name: "Light theme" }).click();
  assert.equal(await isDark(), false);
  await page.getByRole("button", { name: "Menu" }).click();
  await page.getByRole("navigation").getByRole("link", { name: "Risks" }).click();
  await page.getByRole("heading", { name: "After mitigation" }).waitFor();
  for (const route of ["#/overview", "#/risks", "#/entity/REQ-2", "#/cases", "#/inputs"]) {
    await visit(page, route);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360, route);
  }
});

test("it shows rigs, measurements, configurations, plans, goals and specifications", async (t) => {
  const page = await open(t, report(powerWindow));
  assert.match(
    await visit(page, "#/entity/REQ-WIN-004"),
    /rig TE-COLD-001[^]*peak force at 20 mm\s+[\d.]+ N\s+≤ 100 N.*within limit/,
  );
  assert.match(await visit(page, "#/matrix"), /REQ-WIN-006.*n\/a.*passing/);
  assert.match(await visit(page, "#/plans"), /TP-PINCH-001[^]*TC-WIN-004.*pass/);
  assert.match(await visit(page, "#/safety"), /SG-WIN-001[^]*ARG-WIN-001[^]*REQ-WIN-003[^]*TC-WIN-004/);
  assert.doesNotMatch(await page.getByRole("navigation").innerText(), /Risks|Gaps|Unit tests/);

  await page.goto(report(project({}, "lane-keeping")));
  assert.match(await visit(page, "#/unit-tests"), /Given\s+correction\s+When\s+lane is lost\s+Then\s+no torque/);
  assert.match(await visit(page, "#/coverage"), /Assist\.Override[^]*as locked[^]*2\. Let go\s+Release the wheel/);
});

test("printing gives every view and entity, whatever is on the screen", async (t) => {
  const page = await open(t, `${failing}#/requirements?q=nothing`);
  const pdf = await page.pdf({ preferCSSPageSize: true });
  const text = pdfText(pdf).replace(/\s+/g, " ");
  for (const part of [
    "Not releasable",
    "After mitigation",
    "What was read",
    "rounded down to 0.1 ml/h",
    "12.4 is not 12.3",
  ]) {
    assert.ok(text.includes(part), part);
  }
  assert.doesNotMatch(text, /Dark theme|Nothing matches|not ready/);
  assert.doesNotMatch(pdf.toString("latin1"), /file:\/\//);
});

test("no path of this machine shows", () => {
  const directory = failingPump();
  const url = report(
    directory,
    "--model",
    path.join(directory, "requirements"),
    "--evidence",
    path.join(directory, "results"),
  );
  const html = fs.readFileSync(new URL(url), "utf8");
  assert.match(html, /12\.4 is not 12\.3/);
  assert.ok(!html.includes(path.dirname(directory)));
});
