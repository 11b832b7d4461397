#!/bin/sh
# Runs the tests of all four parts and then the gate. It fails if any of them does.
set -eu
cd "$(dirname "$0")"
tracelock="${TRACELOCK:-tracelock}"
status=0

export TRACELOCK_BUILD="${TRACELOCK_BUILD:-commit=$(git rev-parse --short HEAD 2>/dev/null || echo unknown)}"
rm -rf results
mkdir results

cmake -S heater -B build/heater >/dev/null
cmake --build build/heater >/dev/null
ctest --test-dir build/heater --output-on-failure || status=1

"$tracelock" wrap --junit-xml results/sensor.xml --timeout 300 -- \
  cargo test --manifest-path sensor/Cargo.toml --target-dir build/sensor || status=1

python3 -m pytest --quiet alarms --junitxml=results/alarms.xml -o junit_suite_name=alarms || status=1

npm install --prefix display --no-package-lock --silent
(cd display && node --test --test-reporter=spec --test-reporter-destination=stdout \
  --test-reporter=tracelock-node/reporter --test-reporter-destination=../results/display.xml) || status=1

# A check that no test framework runs: the library refers to no allocator.
if symbols="$(nm --undefined-only build/heater/libheater.a)" && ! echo "$symbols" | grep -E 'alloc|_Zn[aw]'; then
  verdict=passed
else
  verdict=failed
fi
"$tracelock" case --out results/checks.xml --suite checks --name "no allocator is linked" \
  --requirement REQ-6 --level analysis --status "$verdict"

"$tracelock" gate --scan "$@"
exit "$status"
