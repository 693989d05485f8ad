name: Test and package

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
          cache: npm
      - name: Let Chromium and Codex make their sandboxes
        if: runner.os == 'Linux'
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install -y zsh fish direnv bubblewrap socat mono-mcs
      - if: runner.os == 'Linux'
        run: npm test
      # The end-to-end tests read /proc and start Xvfb.
      - if: runner.os != 'Linux'
        run: npm test -- unit
      - run: npm run package
        if: ${{ !cancelled() }}
        env:
          CSC_IDENTITY_AUTO_DISCOVERY: "false"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: recto-${{ runner.os }}
          path: |
            dist/*.tar.gz
            dist/*.AppImage
            dist/*.deb
            dist/*.dmg
            dist/*.exe
