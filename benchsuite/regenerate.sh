#!/usr/bin/env bash
# Rewrites NAME.ll beside each NAME.c of the suite, and NAME.ll and NAME.mir beside each NAME.cl. Needs LLVM 22.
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

cd gpu
for source in *.cl; do
    name=${source%.cl}
    compile=(clang-22 -x cl -target amdgcn-amd-amdhsa -mcpu=gfx900 -nogpulib -O2 -fno-ident -S -emit-llvm "$source")
    if [ "$name" = lanes ]; then
        "${compile[@]}" -Xclang -disable-llvm-passes -o - | opt-22 -S -passes='always-inline,function(sroa)' -o "$name.ll"
    else
        "${compile[@]}" -o "$name.ll"
    fi
    llc-22 -mcpu=gfx900 -stop-before=si-fix-sgpr-copies "$name.ll" -o "$name.mir"
done
