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
        include:
          # An amd64 runner may or may not have AVX-512, so no kernel is required of it.
          - { os: ubuntu-24.04, kernel: "" }
          - { os: ubuntu-24.04-arm, kernel: neon }
          - { os: macos-15, kernel: neon }
          - { os: windows-2025, kernel: "" }
    name: ${{ matrix.os }}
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
          go-version: stable
      - run: go vet ./...
      - run: go test ./...
      - run: go run ./cmd/lots bench --work all
