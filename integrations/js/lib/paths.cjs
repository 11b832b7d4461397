"use strict";

const fs = require("node:fs");
const path = require("node:path");
const { fileURLToPath } = require("node:url");

const slashed = (/** @type {string} */ file) => file.replaceAll(path.sep, "/");
const isOutside = (/** @type {string} */ relative) => relative.startsWith("../") || path.isAbsolute(relative);

/**
 * A file's path from the root of the workspace, the same in any checkout.
 * @param {string} file
 */
function workspacePath(file) {
  const [, repository, inRunfiles] = /^.*\.runfiles\/([^/]+)\/(.+)$/.exec(slashed(file)) ?? [];
  if (inRunfiles) {
    const isOwn = repository === (process.env.TEST_WORKSPACE || "_main");
    return isOwn ? inRunfiles : `external/${repository}/${inRunfiles}`;
  }
  const built = /^.*\/bazel-out\/[^/]+\/bin\/(.+)$/.exec(slashed(file));
  if (built) return built[1];

  const root = process.env.BUILD_WORKSPACE_DIRECTORY || process.cwd();
  const relative = slashed(path.relative(root, file));
  if (!isOutside(relative) || !fs.existsSync(file)) return relative;
  // The checkout may have been reached through a symbolic link, and among Bazel's runfiles each file is one.
  const real = fs.realpathSync(file);
  const endings = slashed(real).split("/").map((_, at, parts) => parts.slice(at + 1).join("/"));
  const leadsThere = (/** @type {string} */ link) => fs.existsSync(link) && fs.realpathSync(link) === real;
  return endings.find((it) => leadsThere(path.join(root, it))) ?? slashed(path.relative(fs.realpathSync(root), real));
}

/**
 * The value of `rr.file`, which is absolute outside the workspace.
 * @param {string} location A path, or a `file:` URL.
 */
function sourcePath(location) {
  const file = location.startsWith("file:") ? fileURLToPath(location) : location;
  const relative = workspacePath(file);
  return isOutside(relative) ? slashed(file) : relative;
}

/**
 * `sync` for `test/sync.test.js`.
 * @param {string} file
 */
function stemOf(file) {
  return path.parse(file).name.replace(/\.test$/, "");
}

module.exports = { sourcePath, stemOf, workspacePath };
