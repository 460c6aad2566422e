# Runs the programs on a real Mac, against its HotSpot.
name: macOS

on: [push, pull_request]

permissions:
  contents: read

jobs:
  programs:
    runs-on: macos-15
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: "25"
      - run: rustup toolchain install 1.95.0 --profile minimal && rustup default 1.95.0
      - name: Check a signature as the system does
        run: |
          cargo run --release --locked -- build docs/examples/Hello.java -o target/hello
          codesign --verify --strict --verbose target/hello
          target/hello
      - name: Run every program
        run: cargo test --release --locked --package qemu-tests --test programs -- --include-ignored aarch64-apple-darwin
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: programs
          path: target/test-results/programs.xml
