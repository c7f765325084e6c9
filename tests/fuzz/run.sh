#!/bin/sh
# Fuzzes each target for a time, in the checked build: run.sh TIME [PATTERN], where the pattern is for "folder target".
set -eu
root=$PWD

grep -rEo --include='*_test.go' --exclude-dir='.?*' '^func Fuzz\w+' . | sed 's|/[^/]*:func | |' | sort | grep -E "${2:-.}" |
while read -r folder target; do
    echo "== $folder $target"

    # `go test -fuzz` would count the branches of every dependency too, which slows each input and guides nothing.
    go test -c -tags checked -gcflags 'fuseline/...=-d=libfuzzer,checkptr' -o .build/fuzz/test "$folder"
    (cd "$folder" && "$root/.build/fuzz/test" -test.run '^$' -test.fuzz "^$target\$" -test.fuzztime "$1" \
        -test.fuzzminimizetime 20x -test.fuzzcachedir "$root/.build/fuzz/$folder" </dev/null)
done
