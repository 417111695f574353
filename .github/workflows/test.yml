name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - uses: mamba-org/setup-micromamba@v2
      - name: Install the programs that the tests drive
        run: |
          sudo apt-get update
          sudo apt-get install -y adb fonts-noto-color-emoji fonts-noto-cjk
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: node scripts/install.js
      - run: npx install-electron
      - run: xvfb-run -a bash .ci/run

  # The suites for adb, Chromium, Dart and POSIX terminals run on Linux; these are the ones whose code differs by system.
  desktop:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: node scripts/install.js
      - run: npx install-electron
      - run: node scripts/test.js e2e/desktop/electron e2e/base/connecting e2e/base/hermes e2e/base/runtime e2e/ship/help
      - run: node scripts/start.js --demo --once
