name: Compile time
on: pull_request
permissions:
  contents: read
jobs:
  measure:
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
