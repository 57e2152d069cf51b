# A tag such as v0.2.0 makes a draft release with an archive and a wheel for each system, and an
# image for each processor. Started by hand, it builds the same files and makes no release.
name: Release

on:
  push:
    tags: ["v[0-9]*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  RUST_VERSION: "1.95"

jobs:
  archive:
    strategy:
      matrix:
        include:
          # A program needs the glibc that it was built with, so Linux builds in an older system.
          - { runner: ubuntu-24.04, container: "rust:1.95-bookworm" }
          - { runner: ubuntu-24.04-arm, container: "rust:1.95-bookworm" }
          - { runner: windows-2025 }
          - { runner: macos-15 }
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install "$RUST_VERSION" --profile minimal --no-self-update
      - run: rustup override set "$RUST_VERSION"
      - run: scripts/release dist
      - name: Check a started program
        run: |
          built=$(echo "$PWD"/target/*/dist)
          export PATH=$built:$PATH
          turnwire check santorini 'exec:turnwire play santorini --dial localhost:{port} --as random'
      - uses: actions/upload-artifact@v4
        with:
          name: release-archive-${{ matrix.runner }}
          path: dist

  licences:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install "$RUST_VERSION" --profile minimal --no-self-update
      - run: rustup override set "$RUST_VERSION"
      - run: scripts/licences
      - uses: actions/upload-artifact@v4
        with:
          name: licences
          path: LICENSE-THIRD-PARTY

  wheel:
    needs: licences
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, windows-2025, macos-15]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v5
        with:
          name: licences
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - uses: PyO3/maturin-action@v1
        with:
          rust-toolchain: ${{ env.RUST_VERSION }}
          manylinux: "2_28"
          args: --release --locked --out dist
      - name: Install the wheel and play a game
        run: |
          python -m pip install dist/*.whl
          python -c 'from turnwire import tablut; print(tablut.match("easy", "random", games=1))'
      - uses: actions/upload-artifact@v4
        with:
          name: release-wheel-${{ matrix.runner }}
          path: dist

  image:
    needs: licences
    strategy:
      matrix:
        include:
          - { runner: ubuntu-24.04, processor: x86_64 }
          - { runner: ubuntu-24.04-arm, processor: aarch64 }
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v5
        with:
          name: licences
      - run: docker build --tag turnwire .
      - run: docker run --rm turnwire match tablut easy random --games 1
      - run: docker save turnwire | gzip >turnwire-image-${{ matrix.processor }}.tar.gz
      - uses: actions/upload-artifact@v4
        with:
          name: release-image-${{ matrix.processor }}
          path: turnwire-image-*.tar.gz

  release:
    if: github.event_name == 'push'
    needs: [archive, wheel, image]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          pattern: release-*
          merge-multiple: true
          path: dist
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --verify-tag --generate-notes
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
