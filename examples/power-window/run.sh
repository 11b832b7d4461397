#!/bin/sh
# Runs every test, stores the results, then shows the matrix and runs the gate.
# Set TRACELOCK if the program is not on the PATH.
set -eu
cd "$(dirname "$0")"
tracelock="${TRACELOCK:-tracelock}"

# Stands in for a commit, so that an uncommitted edit is a new build. A failure and then a pass on one build is flaky.
build="$(cat window/*.js sim/*.js rig/*.py cucumber.js tests/*/*.* | git hash-object --stdin | cut -c1-12)"

# The tests have just run, so --rerun is true even of a report that comes out the same as the last.
ingest() {
  "$tracelock" ingest-results --strict --rerun --build-commit "$build" --operator "rig automation" "$@"
}

# Reports of an earlier run must not stand in for this one.
rm -rf reports
mkdir reports

# Failures are stored too, so that the gate can say which requirements they touch.
status=0

node --test --test-reporter=junit --test-reporter-destination=reports/unit.xml tests/unit/*.test.js || status=$?
ingest --feed unit reports/unit.xml

cucumber() {
  node_modules/.bin/cucumber-js --profile "$1" --format summary --format "json:reports/cucumber-$1.json" || status=$?
  ingest --feed cucumber --environment TE-BENCH-001 --config "$2" "reports/cucumber-$1.json"
}
cucumber base CONF-BASE-001
cucumber comfort CONF-COMFORT-001

for rig in TE-BENCH-001 TE-COLD-001; do
  # Robot writes local times without a zone.
  TZ=UTC python3 -m robot --variable "RIG:$rig" --output "reports/robot-$rig.xml" --log NONE --report NONE \
    --console dotted tests/robot || status=$?
  ingest --feed robot --environment "$rig" --utc-offset Z "reports/robot-$rig.xml"

  python3 rig/pinch_force.py --rig "$rig" --build "$build" --out "reports/force-$rig.json" || status=$?
  ingest --feed pinch-force --format records "reports/force-$rig.json"
done

"$tracelock" matrix
"$tracelock" gate
exit "$status"
