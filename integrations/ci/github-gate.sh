#!/usr/bin/env bash
# Runs the gate in a GitHub job: annotations on the lines, the report as the job's summary, and files as outputs.
set -euo pipefail

# xargs knows quotes but, unlike a shell, expands and runs nothing.
words="$(xargs printf '%s\n' <<<"${ARGS:-}")"
out="$(mktemp -d "$RUNNER_TEMP/tracelock-XXXXXX")"
command=(tracelock gate --format github --json "$out/report.json" --md "$out/report.md" --sarif "$out/gate.sarif")
while IFS= read -r word; do
  if [ -n "$word" ]; then command+=("$word"); fi
done <<<"$words"

status=0
"${command[@]}" || status=$?

if [ -f "$out/gate.sarif" ]; then echo "sarif=$out/gate.sarif" >>"$GITHUB_OUTPUT"; fi
if [ -f "$out/report.json" ]; then
  echo "report=$out/report.json" >>"$GITHUB_OUTPUT"
  # GitHub drops a summary of more than 1 MiB.
  head -c 1000000 "$out/report.md" >>"$GITHUB_STEP_SUMMARY"
fi
exit "$status"
