import assert from "node:assert/strict";
import test from "node:test";

import { LOCK, PUMP, edit } from "./editor-support.mjs";
import { project, tracelock } from "./support.mjs";

test("create, edit, rename and delete in YAML", async (t) => {
  const { press, field, pick, finish, sees, changes, go, git, dialog } = await edit(t, project({}, "infusion-pump"), "requirements");
  await press("New requirement");
  assert.equal(await field("Id").inputValue(), "REQ-7");
  await field("Title").fill("Log each alarm");
  await pick("Satisfies", "learn at once");
  await finish("Create");
  await sees("Log each alarm", "h1");
  assert.deepEqual(changes().filter((it) => it !== "+"), ["+  - id: REQ-7", "+    title: Log each alarm", "+    satisfies: [UN-2]"]);

  await go("entity/REQ-3");
  await sees("Refuse a prescription", "h1");
  await press("Edit");
  await field("Title").fill("Refuse bad input");
  await finish("Save");
  await sees("Refuse bad input", "h1");
  assert.deepEqual(changes(), ["-    title: Refuse a prescription that cannot be delivered", "+    title: Refuse bad input"]);

  await go("entity/REQ-1");
  await sees("Derive a safe rate", "h1");
  await press("Rename");
  await field("New id").fill("REQ-10");
  await finish("Rename");
  await sees("REQ-10", "h1");
  assert.match(git("diff", LOCK), /^\+ {2}REQ-10: /m);
  const reference = ["-    refines: [REQ-1]", "+    refines: [REQ-10]"];
  assert.deepEqual(changes(PUMP), ["-  - id: REQ-1", "+  - id: REQ-10", ...reference, ...reference]);

  await press("Delete");
  await sees("Others still refer to REQ-10", "dialog");
  assert.deepEqual(changes(), []);
  await dialog.getByLabel("Remove the references to it too").check();
  await finish("Delete");
  await sees("Requirements", "h1");
  const removed = changes(PUMP);
  assert.ok(removed.every((it) => it.startsWith("-")));
  assert.equal(removed.filter((it) => it.includes("REQ-10")).length, 3);
});

test("create, edit, rename and delete in Markdown", async (t) => {
  const { press, field, finish, sees, changes, git } = await edit(t, project({}, "power-window"), "requirements");
  await press("New requirement");
  await field("Name").fill("Child lock");
  await field("Text").fill("The rear switches shall be off.");
  await finish("Create");
  await sees("Child lock", "h1");
  assert.equal(git("status", "--short"), "?? model/Requirements/REQ-WIN-007.md");
  const created = changes();
  for (const line of ["+id: REQ-WIN-007", "+name: Child lock", "+The rear switches shall be off."]) assert.ok(created.includes(line), line);

  await press("Edit");
  await field("Text").fill("The rear switches shall do nothing.");
  await finish("Save");
  await sees("shall do nothing", "main");
  assert.deepEqual(changes(), ["-The rear switches shall be off.", "+The rear switches shall do nothing."]);

  await press("Rename");
  await field("New id").fill("REQ-WIN-070");
  await finish("Rename");
  await sees("REQ-WIN-070", "h1");
  assert.deepEqual(changes(), ["-id: REQ-WIN-007", "+id: REQ-WIN-070"]);

  await press("Delete");
  await finish("Delete");
  assert.ok(changes().includes("-id: REQ-WIN-070"));
  assert.equal(git("status", "--short"), "");
});

test("a refused save keeps the form, leaving asks first, and a good save follows", async (t) => {
  const { page, press, field, pick, answer, finish, sees, changes } = await edit(t, project({}, "infusion-pump"), "entity/REQ-2");
  await press("Edit");
  await field("Title").fill("Work out the rate");
  await pick("Cases", "tests.test_dose::*");
  await sees("To mend it: narrow", "dialog");
  await answer("Save");
  await sees("Not saved", "dialog");
  assert.deepEqual(changes(), []);

  await page.keyboard.press("Escape");
  await answer("Keep editing");
  await answer("Remove tests.test_dose::*");
  await answer("Show diff");
  await sees("+    title: Work out the rate", "dialog");
  await finish("Save");
  assert.deepEqual(changes(), ["-    title: Calculate the rate", "+    title: Work out the rate"]);
});

test("of two tabs, the later one sees the conflict and loses nothing", async (t) => {
  const first = await edit(t, project({}, "infusion-pump"), "entity/REQ-5");
  const second = await first.tab("entity/REQ-5");
  for (const tab of [first, second]) await tab.press("Edit");
  await second.field("Title").fill("Second title");
  await first.field("Title").fill("First title");
  await first.field("Owner").fill("Alarms");
  await first.finish("Save");
  assert.deepEqual(first.changes(), ["-    title: Keep the alarm on", "+    title: First title", "+    owner: Alarms"]);

  await second.answer("Save");
  await second.sees("Not saved", "dialog");
  await second.sees("First title", "dialog");
  assert.equal(await second.field("Title").inputValue(), "Second title");
  assert.deepEqual(first.changes(), []);

  await second.answer("Keep my changes on top of theirs");
  await second.finish("Save");
  await first.sees("Second title", "h1");
  assert.deepEqual(first.changes(), ["-    title: First title", "+    title: Second title"]);
});

test("changes on disk show without disturbing a form, and trouble gets a banner", async (t) => {
  const allowed = /status of (400|409)|ERR_(CONNECTION|EMPTY)/;
  const { page, press, field, finish, sees, changes, rewrite, server } = await edit(t, project({}, "infusion-pump"), "entity/REQ-2", { allowed });
  await press("Edit");
  await field("Title").fill("Half typed");
  rewrite(PUMP, "Derive a safe rate", "Find a safe rate");
  await sees("Find a safe rate", "main");
  await page.keyboard.type(" and done");
  await finish("Save");
  assert.deepEqual(changes().filter((it) => it.startsWith("+")), ["+    title: Find a safe rate from the prescription", "+    title: Half typed and done"]);

  rewrite(PUMP, "risks:", "risks: [");
  await sees("The project cannot be assessed");
  rewrite(PUMP, "risks: [", "risks:");
  await page.getByRole("alert").waitFor({ state: "detached" });
  server.kill("SIGKILL");
  await sees("The connection to the server is lost");
});

test("TRLC is read-only, and a token leaves the address", async (t) => {
  const { page, go, sees } = await edit(t, project({}, "lane-keeping"), "", { args: ["--token", "0123456789abcdef0123"] });
  await page.locator("main h1").waitFor();
  assert.doesNotMatch(page.url(), /token/);
  await go("entity/Assist.LaneLost");
  await sees("Read-only: change it in assist.trlc");
  assert.equal(await page.getByRole("button", { name: /^(Edit|Rename|Delete|Move|New…)$/ }).count(), 0);
});

test("a custom value keeps its type", async (t) => {
  const model = 'user_needs:\n  - id: UN-1\n    title: Stay warm\n    custom: {cost: 12, code: "7"}\n';
  const { press, dialog, finish, changes } = await edit(t, project({ "requirements/model.yaml": model }), "entity/UN-1");
  await press("Edit");
  await dialog.getByLabel("Value").nth(0).fill("13");
  await dialog.getByLabel("Value").nth(1).fill("8");
  await finish("Save");
  assert.equal(changes()[1], '+    custom: {cost: 13, code: "8"}');
});

test("a waiver is made in a form, and the answer then says that it rests on one", async (t) => {
  const directory = project({ "requirements/more.yaml": "requirements:\n  - {id: REQ-9, title: Beep, satisfies: [UN-2]}\n" }, "infusion-pump");
  tracelock(directory, "sets", "lock", "--write");
  const { press, field, pick, finish, sees, changes, go } = await edit(t, directory, "entities?kind=waiver");
  await press("New waiver");
  await pick("Requirement", "Beep");
  await field("Rationale").fill("The <b>buzzer</b> is on order");
  await field("Approver").fill("Quality lead");
  await field("Expires").fill("2999-01-01");
  await finish("Create");
  await sees("WVR-1", "h1");
  assert.match(changes().join("\n"), /requirement: REQ-9[^]*fingerprint: "?[0-9a-f]{32}/);
  await go("overview");
  await sees("The gate passes, with limits", "h1");
  await go("gate");
  await sees("The <b>buzzer</b> is on order", "main");
});
