# This job may write, so it checks nothing out and runs none of the pull request's code.
name: Comment on compile time
on:
  workflow_run:
    workflows: [Compile time]
    types: [completed]
permissions:
  actions: read
  pull-requests: write
jobs:
  comment:
    if: github.event.workflow_run.event == 'pull_request' && github.event.workflow_run.conclusion == 'success'
    runs-on: ubuntu-latest
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: optrack-results
          path: optrack-results
          run-id: ${{ github.event.workflow_run.id }}
          github-token: ${{ github.token }}
      # The event names no pull request for a fork, and a number in the artifact could name anybody's.
      - id: pull
        env:
          GH_TOKEN: ${{ github.token }}
          HEAD_SHA: ${{ github.event.workflow_run.head_sha }}
          HEAD: ${{ github.event.workflow_run.head_repository.owner.login }}:${{ github.event.workflow_run.head_branch }}
        run: |
          gh api --method GET "repos/$GITHUB_REPOSITORY/pulls" -f head="$HEAD" \
            --jq '.[] | select(.head.sha == env.HEAD_SHA) | "number=\(.number)"' >>"$GITHUB_OUTPUT"
      - if: steps.pull.outputs.number
        uses: OWNER/optrack@main
        with:
          step: comment
          comment-args: --pr ${{ steps.pull.outputs.number }}
