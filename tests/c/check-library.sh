#!/bin/sh
# Checks that the library exports just what the header declares, and that the example in the docs does what they say.
# Run it from the root of the checkout, with CC and CFLAGS set, after installing the library in .build/c/installed.
set -eu
work=.build/c
mkdir -p $work

grep -oE '^[a-z][a-z0-9_ ]*[ *]fuseline_[a-z_]+\(' include/fuseline.h | grep -oE 'fuseline_[a-z_]+\($' | tr -d '(' |
    sort >$work/declared
nm --dynamic --defined-only dist/libfuseline.so | awk '{ print $3 }' | sort | diff $work/declared -

block() { awk -v fence="\`\`\`$1" '$0 == fence { inside = 1; next } inside && /^```/ { exit } inside' docs/c-api.md; }
block c >$work/example.c
block text >$work/example.expected

flags=$(PKG_CONFIG_PATH=$work/installed/lib/pkgconfig pkg-config --cflags --libs fuseline)

# shellcheck disable=SC2086 # both are lists of words
$CC $CFLAGS -o $work/example $work/example.c $flags
LD_LIBRARY_PATH=$work/installed/lib $work/example | diff $work/example.expected -
