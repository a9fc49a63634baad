name: Compile time
on:
  pull_request:
  push:
    branches: [main]
permissions:
  contents: read
jobs:
  # A pull request can restore a cache of the default branch, but not that of another pull request.
  install:
    if: github.event_name == 'push'
    runs-on: ubuntu-latest
    steps:
      - uses: OWNER/optrack@main
        with:
          step: install
  measure:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: sudo apt-get update && sudo apt-get install -y valgrind
      - uses: OWNER/optrack@main
        with:
          step: measure
      - uses: actions/upload-artifact@v4
        with:
          name: optrack-results
          path: optrack-results
