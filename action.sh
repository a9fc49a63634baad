#!/usr/bin/env bash
# The two steps of action.yml: `measure` and `comment`. ARGUMENTS are passed on, and RESULTS is the folder between them.
set -euo pipefail
read -ra words <<<"${ARGUMENTS//$'\n'/ }"

if [ "$1" = comment ]; then
  exec optrack comment "$RESULTS/base.json" "$RESULTS/head.json" "${words[@]}"
fi

# A pull request is checked out as a merge whose first parent is the base. In a shallow clone only the raw commit names it.
base=$(git cat-file commit HEAD | sed -n '2s/^parent //p')
if [ -z "$base" ]; then
  echo "HEAD has no parent to compare with" >&2
  exit 2
fi
git cat-file -e "$base" 2>/dev/null || git fetch --quiet --depth=1 origin "$base"
mkdir -p "$RESULTS"
exec optrack run --base "$base" --base-output "$RESULTS/base.json" --output "$RESULTS/head.json" "${words[@]}"
