#!/bin/sh
# Runs the tests, then the gate. Set TRACELOCK if the program is not on the PATH.
set -eu
cd "$(dirname "$0")"

# Results of an earlier run must not stand in for this one.
rm -rf results

# The gate runs after a failure too, because it says which requirements the failure touches.
status=0
python3 -m pytest || status=$?
"${TRACELOCK:-tracelock}" gate
exit "$status"
