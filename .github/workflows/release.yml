# A tag such as v0.1.0 builds, tries and publishes every package. A manual run stops before publishing.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - name: The tag is the version
        if: github.ref_type == 'tag'
        run: grep -qx "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - run: cargo test --workspace --locked

  build:
    strategy:
      matrix:
        include:
          - {os: ubuntu-24.04, target: x86_64-unknown-linux-gnu}
          - {os: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu}
          - {os: macos-15-intel, target: x86_64-apple-darwin}
          - {os: macos-15, target: aarch64-apple-darwin}
          - {os: windows-2025, target: x86_64-pc-windows-msvc}
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          manylinux: auto
          args: --release --out dist
      - name: Install the wheel in a clean directory, and use it
        run: |
          python -m pip install pytest
          TRACELOCK_WHEEL="$(echo dist/*.whl)" python -m pytest integrations/tests/test_packages.py -k wheel
      - name: Pack the binary by itself
        env:
          TARGET: ${{ matrix.target }}
        run: |
          python -m zipfile --extract dist/*.whl wheel
          mkdir archive
          cp wheel/*.data/scripts/tracelock* LICENSE archive
          chmod +x archive/tracelock*
          tar --create --gzip --file "dist/tracelock-$TARGET.tar.gz" --directory archive .
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: dist

  publish:
    if: github.ref_type == 'tag'
    needs: [check, build]
    runs-on: ubuntu-24.04
    environment: release
    permissions:
      contents: write
      id-token: write
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v5
        with:
          path: ${{ runner.temp }}/dist
          merge-multiple: true
      - name: GitHub release
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          (cd "$RUNNER_TEMP/dist" && sha256sum -- *.whl *.tar.gz >SHA256SUMS)
          gh release create "$GITHUB_REF_NAME" "$RUNNER_TEMP"/dist/* --verify-tag --notes-file CHANGELOG.md
      - uses: rust-lang/crates-io-auth-action@v1
        id: crates
      - name: Crates
        env:
          CARGO_REGISTRY_TOKEN: ${{ steps.crates.outputs.token }}
        run: cargo publish --workspace --locked --exclude xtask
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - name: npm package
        working-directory: integrations/js
        run: npm publish --provenance --access public
      - run: mkdir dist && cp "$RUNNER_TEMP"/dist/*.whl dist
      - name: Wheels
        uses: pypa/gh-action-pypi-publish@release/v1
