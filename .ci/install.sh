#!/usr/bin/env bash
# Installs what .ci/run needs beyond Rust, git, Python and Node.js. What is not Debian's goes into the directory $1.
set -euo pipefail
tools="$1"

python3 -m venv "$tools"
"$tools/bin/pip" install --quiet --disable-pip-version-check --no-compile --requirement .ci/requirements.txt
npm ci --ignore-scripts --no-audit --no-fund

packages=()
echo '#include <gtest/gtest.h>' | c++ -x c++ -std=c++17 -E - >/dev/null 2>&1 || packages+=(g++ libgtest-dev)
for pair in cmake:cmake phpunit:phpunit phpcs:php-codesniffer chromium:chromium pdftotext:poppler-utils \
  localc:libreoffice-calc; do
  command -v "${pair%:*}" >/dev/null || packages+=("${pair#*:}")
done
if [ ${#packages[@]} -gt 0 ]; then
  as_root() { if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi; }
  as_root apt-get update -qq
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes --no-install-recommends "${packages[@]}"
fi

command -v cargo-nextest >/dev/null || cargo install --locked --root "$tools" cargo-nextest@0.9.143
if [ ! -x "$tools/bin/buildifier" ]; then
  micromamba create --quiet --yes --prefix "$tools/conda" --channel conda-forge actionlint=1.7.12 buildifier=8.5.1
  ln -sf "$tools"/conda/bin/{actionlint,buildifier} "$tools/bin"
fi
if [ -d ../shared ]; then
  # Apart from the others, because it pins many libraries.
  python3 -m venv "$tools/buildgrid"
  "$tools/buildgrid/bin/pip" install --quiet --disable-pip-version-check --no-compile buildgrid==0.4.4
fi
