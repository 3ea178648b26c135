name: CI
on: [push, pull_request]
permissions:
  contents: read
jobs:
  test:
    runs-on: ubuntu-latest
    container:
      image: python:3.11-bookworm # Debian, for its chromium package
      options: --init # a test kills a run, and something must reap it
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # a test installs from this repository
      - run: git config --global --add safe.directory '*'
      - run: bash .ci/run
