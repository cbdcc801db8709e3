# The tests on real hardware. .ci/run has the linters, the emulators and the fuzzers.
name: test

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        # The minimum, as in go.mod, and the newest release.
        go: ["1.26", stable]
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, windows-2025]
        include:
          # An amd64 runner may or may not have AVX-512, so no kernel is required of it.
          - { os: ubuntu-24.04, kernel: "" }
          - { os: ubuntu-24.04-arm, kernel: neon }
          - { os: macos-15, kernel: neon }
          - { os: windows-2025, kernel: "" }
    name: ${{ matrix.os }}, Go ${{ matrix.go }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    env:
      ALIAS_WANT_KERNEL: ${{ matrix.kernel }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version: ${{ matrix.go }}
      - run: go vet ./...
      - run: go test ./...
      - run: go run ./cmd/lots bench --work all
