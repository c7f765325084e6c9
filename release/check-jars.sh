#!/bin/sh
# Checks that each jar holds the libraries of both processors, and runs a query on this machine's out of each.
set -eu

for jar in "$@"; do
    for file in Linux-amd64/libfuseline.so Linux-amd64/libfuseline_jni.so Linux-aarch64/libfuseline.so \
        Linux-aarch64/libfuseline_jni.so; do
        jar --list --file "$jar" | grep -qx "io/fuseline/$file" || { echo "$jar lacks $file." >&2; exit 1; }
    done
    java --class-path "$jar" "$(dirname "$0")/FirstQuery.java"
    echo "$jar holds both libraries, and runs a query."
done
