#!/usr/bin/env bash
# The steps of action.yml: `install`, `measure` and `comment`. ARGUMENTS are passed on, and RESULTS is the folder between
# the last two.
set -euo pipefail

if [ "$1" = install ]; then
  # The workspace's rust-toolchain.toml and .cargo/config.toml, and these variables, are for the user's compiler.
  cd "$GITHUB_ACTION_PATH"
  unset RUSTFLAGS RUSTC RUSTC_WRAPPER CARGO_BUILD_TARGET
  rust=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
  rustup toolchain install "$rust" --profile minimal --no-self-update
  exec cargo "+$rust" install --locked --path . --root "$RUNNER_TEMP/optrack" --target-dir "$RUNNER_TEMP/optrack-build"
fi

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
