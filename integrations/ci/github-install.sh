#!/usr/bin/env bash
# Puts tracelock on the PATH of a GitHub job's later steps.
set -euo pipefail

prefix="$RUNNER_TEMP/tracelock-install"
if [ -n "${PACKAGE:-}" ]; then
  "$(command -v python3 || command -v python)" -m pip install --quiet --disable-pip-version-check --target "$prefix" -- "$PACKAGE"
elif command -v tracelock >/dev/null; then
  exit 0
else
  cargo install --locked --root "$prefix" --path "$GITHUB_ACTION_PATH/crates/tracelock"
fi
echo "$prefix/bin" >>"$GITHUB_PATH"
