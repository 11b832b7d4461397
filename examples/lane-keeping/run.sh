#!/bin/sh
# Builds and runs the tests, then checks the coverage lock and runs the gate.
# Set TRACELOCK if the program is not on the PATH, and CXXFLAGS if the compiler does not find googletest.
set -eu
cd "$(dirname "$0")"
tracelock="${TRACELOCK:-tracelock}"

# googletest writes nothing when it crashes, and results of an earlier run must not stand in for this one.
rm -rf results
mkdir -p build results

# shellcheck disable=SC2086 # CXXFLAGS holds several words.
"${CXX:-c++}" -std=c++17 -Wall -Wextra -Werror -I. ${CXXFLAGS:-} src/assist.cc tests/assist_test.cc \
  -lgtest_main -lgtest -pthread -o build/assist_test

# The checks run after a failure too, because they say which requirements the failure touches.
status=0
TZ=UTC build/assist_test --gtest_brief=1 --gtest_output=xml:results/assist_test.xml || status=$?
"$tracelock" coverage-lock check || status=$?
"$tracelock" gate
exit "$status"
