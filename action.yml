name: optrack
description: Measures a pull request and its base in one job, and comments with the geomean differences

inputs:
  step:
    description: >-
      `all`; or, for pull requests from forks, `measure` and then `comment` in a `workflow_run` job; or `install`, on the
      default branch, which fills the cache for every pull request
    default: all
  run-args:
    description: Further arguments for `optrack run`, separated by spaces
    default: ""
  comment-args:
    description: Further arguments for `optrack comment`, separated by spaces
    default: ""
  results:
    description: The folder for `base.json` and `head.json`
    default: optrack-results
  token:
    description: A token that may comment
    default: ${{ github.token }}

runs:
  using: composite
  steps:
    - id: source
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        echo "digest=$(find . -type f -not -path './.git/*' -print0 | sort -z | xargs -0 sha256sum | sha256sum | cut -c-32)" >>"$GITHUB_OUTPUT"
    - id: cache
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/optrack
        key: optrack-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.digest }}
    - if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: '"$GITHUB_ACTION_PATH/action.sh" install'
    # At once, since a job whose gate fails saves nothing at its end.
    - if: steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/optrack
        key: ${{ steps.cache.outputs.cache-primary-key }}
    - if: inputs.step == 'all' || inputs.step == 'measure'
      shell: bash
      env:
        ARGUMENTS: ${{ inputs.run-args }}
        RESULTS: ${{ inputs.results }}
      run: PATH="$RUNNER_TEMP/optrack/bin:$PATH" "$GITHUB_ACTION_PATH/action.sh" measure
    - if: inputs.step == 'all' || inputs.step == 'comment'
      shell: bash
      env:
        ARGUMENTS: ${{ inputs.comment-args }}
        RESULTS: ${{ inputs.results }}
        GITHUB_TOKEN: ${{ inputs.token }}
      run: PATH="$RUNNER_TEMP/optrack/bin:$PATH" "$GITHUB_ACTION_PATH/action.sh" comment
