import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";

import { LOCK, PUMP, edit, listen } from "./editor-support.mjs";
import { project, root, tracelock } from "./support.mjs";

const twoOwners = (cases) => ({
  "requirements/model.yaml": `user_needs:
  - {id: UN-1, title: Stay warm}
requirements:
  - id: REQ-1
    title: Heat
    satisfies: [UN-1]
  - id: REQ-2
    title: Stop
    satisfies: [UN-1]
`,
  "tracelock.toml": 'evidence = "results"\n',
  "results/a.xml": `<testsuite name="s">${cases}</testsuite>`,
});

test("a case moves out of a pattern only after confirmation", async (t) => {
  const name = "tests.test_dose::test_rate_follows_the_formula";
  const { press, pick, answer, finish, sees, changes, git } = await edit(t, project({}, "infusion-pump"), "cases?q=newborn");
  await press("Move");
  await pick("New owner", "REQ-3");
  await answer("Move");
  await sees("Replace the pattern with a list?");
  assert.deepEqual(changes(), []);
  await finish("Expand and move");
  await sees("REQ-3", "main tbody");
  assert.ok(git("diff", LOCK).includes(`+    "${name}[newborn]": REQ-3`));
  const item = (sign, variant) => `${sign}          - "${name}[${variant}]"`;
  assert.deepEqual(changes(PUMP), [item("-", "*"), item("+", "adult"), item("+", "newborn")]);
});

test("the lock is updated after a dry run, and a rewording is reviewed", async (t) => {
  const directory = project({}, "infusion-pump");
  const { press, finish, sees, changes, rewrite } = await edit(t, directory, "lock");
  await sees("An update would change nothing");
  const line = '    "tests.test_dose::test_rounding_is_downwards": REQ-2';
  rewrite(LOCK, `${line}\n`, "");
  await sees(`+${line}`, "main");
  assert.deepEqual(changes(), [`-${line}`]);
  await press("Write the lock");
  await sees("An update would change nothing");
  assert.deepEqual(changes(), [`+${line}`]);

  rewrite(PUMP, "300 mmHg or more", "350 mmHg or more");
  changes();
  await press("Review");
  await sees("350", "dialog ins");
  await finish("Accept the new text");
  await sees("Nothing has been reworded");
  assert.match(changes().join("\n"), /^- {2}REQ-4: "\w+"\n\+ {2}REQ-4: "\w+"$/);
  assert.equal(tracelock(directory, "gate").status, 0);
});

test("a quarantine gets a banner, and a worksheet is decided", async (t) => {
  const directory = project(twoOwners('<testcase classname="t" name="a [rr:REQ-1] [rr:REQ-2]"/><testcase classname="t" name="b [rr:REQ-1] [rr:REQ-2]"/>'));
  tracelock(directory, "migrate", "plan", "--out", "owners.rrplan");
  const { page, sees, changes } = await edit(t, directory, "worksheet");
  await sees("2 test cases are quarantined");
  await page.getByLabel("Owner of t::b").selectOption("REQ-2");
  await sees("1 of 2 cases decided");
  assert.deepEqual(changes().filter((it) => it.includes("owner")), ["+        owner: REQ-2"]);
  await page.getByLabel("Owner of t", { exact: true }).selectOption("REQ-1");
  await sees("All is decided");
  assert.match(changes().filter((it) => it.includes("owner")).join("\n"), /^- +owner: .\?.\n\+ +owner: .?REQ-1.?$/);
});

test("a note is resolved, committed and baselined; the graph and the queue export", async (t) => {
  const { page, press, field, finish, sees, changes, go, git } = await edit(t, project({}, "infusion-pump"), "entity/REQ-5");
  async function exported(button) {
    const [download] = await Promise.all([page.waitForEvent("download"), press(button)]);
    return fs.readFileSync(await download.path(), "utf8");
  }
  await press("Add note");
  await field("Note").fill("How loud?");
  await field("Kind").selectOption("question");
  await finish("Add note");
  assert.match(changes().join("\n"), /notes:[^]*How loud\?[^]*kind: question/);
  await go("queue");
  assert.ok(JSON.parse(await exported("Export JSON")).queue.some((it) => it.message === "How loud?"));
  await go("graph");
  assert.match(await exported("Export Mermaid"), /REQ-5/);
  await page.getByRole("link", { name: /^REQ-5/ }).press("Enter");
  await sees("Around REQ-5");
  assert.deepEqual(await page.locator("svg b").allTextContents(), ["UN-2", "REQ-5"]);
  await page.locator("svg").getByRole("link", { name: /^REQ-5/ }).click();
  await press("Resolve");
  await sees("Reopen");
  assert.match(changes().join("\n"), /status: resolved/);

  await go("versions");
  await press("Commit");
  await field("Message").fill("Ask about loudness");
  await finish("Commit");
  await sees("Everything is committed");
  assert.equal(git("log", "-1", "--format=%s by %an"), "Ask about loudness by Test");
  assert.equal(git("status", "--short"), "");
  await press("New baseline");
  await field("Name").fill("v1.0");
  await field("Description").fill("First release");
  await finish("Create baseline");
  await sees("First release", "main");
  assert.equal(git("describe"), "v1.0");
  await go(`compare?old=${git("rev-parse", "HEAD~")}&new=v1.0`);
  await sees("How loud?", "main ins");
});

test("an assistant sends nothing before the request has been seen", async (t) => {
  const { line: port } = await listen(t, "python3", [path.join(root, "integrations/tests/llm_mock.py")]);
  const env = { OPENAI_BASE_URL: `http://127.0.0.1:${port}/v1`, RR_AGENT_MODEL: "local" };
  const { page, press, pick, answer, finish, sees, changes } = await edit(t, project({}, "infusion-pump"), "assistants", { env });
  await press("Prepare…");
  await pick("About", "REQ-4");
  await answer("Show what will be sent");
  await sees(env.OPENAI_BASE_URL, "dialog");
  await sees("300 mmHg or more", "dialog");
  assert.ok(!page.requests.some((it) => it.endsWith("/assistants/run")));
  await finish("Send");
  await press("Clear");
  assert.deepEqual(changes(), []);
});

test("a proposed edit opens in the form, and replaces only a Markdown element's text", async (t) => {
  const file = "---\ntype: Requirement\nid: REQ-001\nname: Open\nstatus: draft\n---\n\nIt shall open.\nSoon.\n\n## Why\n\nHeat.\n";
  const { page, press, finish, sees, changes } = await edit(t, project({ "requirements/REQ-001.md": file }), "assistants");
  const proposal = { entity: "REQ-001", title: "Vague", detail: "", severity: "low", note: { kind: "todo", text: "Say when" }, edit: { description: "It shall open in 2 s.", rationale: "Plants" } };
  await page.route("**/api/assistants/run", (route) => route.fulfill({ json: { answer: "", proposals: [proposal] } }));
  await press("Run");
  await press("Open as an edit");
  await sees("rationale: Plants", "dialog");
  assert.equal(await page.getByText("Make it a note").count(), 0);
  assert.deepEqual(changes(), []);
  await finish("Save");
  await sees("No open proposals");
  assert.deepEqual(changes(), ["-It shall open.", "-Soon.", "+It shall open in 2 s."]);
});

test("markup stays text", async (t) => {
  const markup = (name) => `<img src=x onerror=alert(1)><u>${name}</u>`;
  const xml = (name) => markup(name).replaceAll("<", "&lt;");
  const files = twoOwners(`<testcase classname="t" name="${xml("test")} [rr:REQ-1]"><failure message="${xml("failure")}"/></testcase>`);
  const { page, press, field, finish, sees, go, changes } = await edit(t, project({ ...files, "heat.py": `# ${markup("source")}\n` }), "entity/REQ-1");
  async function shows(name, where = "main") {
    await sees(markup(name), where);
    assert.equal(await page.locator("img, u").count(), 0);
  }
  await press("Edit");
  await field("Title").fill(markup("title"));
  await finish("Save");
  await shows("title");
  assert.ok(changes()[1].includes(markup("title")));
  await press("Add note");
  await field("Note").fill(markup("note"));
  await finish("Add note");
  await shows("note");
  await go("cases");
  await sees("Cases", "h1");
  await shows("failure");
  await press("Move");
  await shows("test", "dialog");
  await field("New owner").fill("img");
  await shows("title", "dialog");
  await field("New owner").blur();
  await finish("Cancel");
  await go("graph");
  await shows("title", "svg foreignObject");
  await go("code/heat.py");
  await shows("source");
  await go("versions");
  await shows("note");
  await press("Commit");
  await field("Message").fill(markup("subject"));
  await finish("Commit");
  await go("history/REQ-1");
  await shows("subject");
});
