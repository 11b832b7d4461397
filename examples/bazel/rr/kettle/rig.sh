#!/bin/sh
# A simulated rig: the heater is cut after as many seconds as the filling allows.
case "$1" in
dry) seconds=4 ;;
*) seconds=180 ;;
esac
if [ "$seconds" -le 10 ]; then status=passed; else status=failed; fi
"$TRACELOCK" case --out "$TEST_TMPDIR/rig.xml" --name "switches off" --requirement REQ-4 --status "$status"
