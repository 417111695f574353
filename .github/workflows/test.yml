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

  desktop:
    strategy:
      fail-fast: false
      matrix:
        include:
          - os: macos-latest
            browser: /Applications/Google Chrome.app/Contents/MacOS/Google Chrome
          - os: windows-latest
            browser: C:\Program Files\Google\Chrome\Application\chrome.exe
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    env:
      APPGLASS_BROWSER: ${{ matrix.browser }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - uses: dart-lang/setup-dart@v1
      - name: Put adb on the PATH
        shell: bash
        run: echo "$ANDROID_HOME/platform-tools" >> "$GITHUB_PATH"
      - run: node scripts/install.js
      - run: npx install-electron
      - run: npm test
      - run: node scripts/start.js --demo --once
