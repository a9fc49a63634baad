name: Compile time
on: pull_request
permissions:
  contents: read
  pull-requests: write
jobs:
  measure:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: sudo apt-get update && sudo apt-get install -y valgrind
      - uses: OWNER/optrack@main
        with:
          comment-args: --stat instructions:u --stat size-file --fail-above 1%
