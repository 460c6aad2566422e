# The README's two commands, and then every program for each target: natively or under QEMU, against HotSpot.
name: Linux

on: [push, pull_request]

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: "25"
      - run: rustup toolchain install 1.95.0 --profile minimal && rustup default 1.95.0
      - run: .ci/run

  programs:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        target:
          - x86_64-unknown-linux-none
          - x86_64-unknown-linux-gnu
          - aarch64-unknown-linux-none
          - aarch64-unknown-linux-gnu
          - aarch64-unknown-none
          - aarch64-apple-darwin
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: "25"
      - run: rustup toolchain install 1.95.0 --profile minimal && rustup default 1.95.0
      - run: cargo xtask test --all /${{ matrix.target }}/
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: programs-${{ matrix.target }}
          path: target/test-results/programs.xml
