#!/usr/bin/env bash
# Rewrites NAME.ll beside each NAME.c of the suite. Needs clang-22.
set -euo pipefail

cd -- "$(dirname -- "${BASH_SOURCE[0]}")"
if ! command -v clang-22 >/dev/null; then
    echo "regenerate.sh: clang-22 is not on PATH" >&2
    exit 1
fi

for source in */*.c; do
    name=$(basename -- "$source" .c)
    # Compiling from within the folder keeps every path out of the IR.
    (
        cd -- "$(dirname -- "$source")"
        clang-22 -O2 -fno-slp-vectorize -fno-vectorize -march=x86-64-v3 \
            --target=x86_64-unknown-linux-gnu -fno-ident -S -emit-llvm \
            "$name.c" -o "$name.ll"
    )
done
