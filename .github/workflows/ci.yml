name: CI
on: [push, pull_request]
permissions:
  contents: read
jobs:
  test:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        python: ["3.11", "3.13"]
    container:
      image: python:${{ matrix.python }}-bookworm # Debian, for its Chromium
      options: --init # a test kills a run, and something must reap it
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # a test installs from this repository
      - run: git config --global --add safe.directory '*'
      - run: bash .ci/run
  core: # `pip install .` with no extra and no pins
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        python: ["3.11", "3.13"]
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - run: python -m venv .venv && .venv/bin/pip install .
      - run: test "$(du -s --block-size=MB .venv | tr -dc 0-9)" -lt 700
      - run: .venv/bin/thumbrule solve problems/field_season.yaml --method bmps
      - run: .venv/bin/thumbrule aid problems/field_season.yaml
      - run: .venv/bin/thumbrule tutor problems/field_season.yaml
