// What the editor's tests share: a served git repository, and the steps that a user takes in it.

import { execFileSync, spawn } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import readline from "node:readline";

import { binary, open } from "./support.mjs";

export const PUMP = "requirements/pump.yaml";
export const LOCK = "requirements/verification.rrlock";

/** Chromium logs each refusal as an error. */
const REFUSED = /status of 409/;

/** The first line that a server prints. It is stopped when the test `t` ends. */
export async function listen(t, program, args, options) {
  const server = spawn(program, args, { stdio: ["ignore", "pipe", "ignore"], ...options });
  t.after(() => server.kill());
  for await (const line of readline.createInterface(server.stdout)) return { server, line };
  throw new Error(`${program} ended before it listened`);
}

/** Commits `directory`, serves it, and opens the view at `route`. */
export async function edit(t, directory, route, { args = [], env = {}, allowed = REFUSED } = {}) {
  const options = { cwd: directory, env: { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: "1", ...env } };
  const git = (...args) => execFileSync("git", args, { ...options, encoding: "utf8" }).trimEnd();
  git("init", "-qb", "main");
  git("config", "user.name", "Test");
  git("config", "user.email", "test@example.com");
  git("add", "-A");
  git("commit", "-qm", "Start");

  // Registered before the server's own end, so that pages are gone before it stops.
  const pages = [];
  t.after(() => Promise.all(pages.map((it) => it.close())));
  const { server, line: url } = await listen(t, binary, ["serve", "--port", "0", ...args], options);

  async function tab(route) {
    const page = await open(t, url.includes("#") ? url : `${url}#/${route}`, { allowed });
    pages.push(page);
    const dialog = page.locator("dialog").last();
    const button = (name, within) => within.getByRole("button", { name, exact: true });
    const go = (route) => page.goto(new URL(`#/${route}`, url).href);
    const field = (label) => dialog.getByLabel(new RegExp(`^${label}( \\*)?$`)).first();
    return {
      page,
      dialog,
      field,
      go,
      press: (name) => button(name, page.locator(".shell")).first().click(),
      answer: (name) => button(name, dialog).click(),
      sees: (text, where = "body") => page.locator(where).getByText(text).first().waitFor(),
      async pick(label, text) {
        await field(label).fill(text);
        await field(label).press("Enter");
      },
      /** Presses a dialog's main button, and waits for it to close. */
      async finish(name) {
        await button(name, dialog).click();
        await dialog.waitFor({ state: "detached" });
      },
    };
  }

  return {
    ...(await tab(route)),
    tab,
    git,
    server,
    rewrite(file, from, to) {
      const place = path.join(directory, file);
      fs.writeFileSync(place, fs.readFileSync(place, "utf8").replace(from, to));
    },
    /** The lines that `git diff` shows as added or removed since the last call. */
    changes(...paths) {
      const before = git("write-tree");
      git("add", "-A");
      const lines = git("diff", "--cached", "--unified=0", before, "--", ...paths).split("\n");
      return lines.filter((it) => /^[-+]/.test(it) && !/^(---|\+\+\+) /.test(it));
    },
  };
}
