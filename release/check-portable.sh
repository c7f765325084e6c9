#!/bin/sh
# Fails unless a shared library loads wherever there is a version of glibc: it asks for no later symbol, for no library
# but glibc's and Fuseline's, and for no folder of the machine that built it.
#
#   release/check-portable.sh 2.17 libfuseline.so
set -eu
glibc=$1 library=$2
export LC_ALL=C

refuse() {
    printf '%s would not load on every system with glibc %s. It asks for:\n%s\n' "$library" "$glibc" "$1" >&2
    exit 1
}

# Without a number, a version such as GLIBC_ABI_DT_RELR sorts last.
versions=$(readelf --version-info --wide "$library")
newest=$({ echo "$glibc" && echo "$versions" | sed -n 's/.*Name: GLIBC_\([^ ]*\).*/\1/p'; } | sort -V | tail -n 1)
[ "$newest" = "$glibc" ] || refuse "$(echo "GLIBC_$newest" && readelf --dyn-syms --wide "$library" | grep -F "@GLIBC_$newest")"

# A library is linked even if the old glibc lacks one of its functions, which is then left without a version.
unknown=$(readelf --dyn-syms --wide "$library" | awk '$5 == "GLOBAL" && $7 == "UND" && $8 !~ /@GLIBC_|^fuseline_/ { print $8 }')
[ -z "$unknown" ] || refuse "$unknown"

foreign=$(readelf --dynamic --wide "$library" | sed -nE 's/.*\((NEEDED|RPATH|RUNPATH)\).*\[(.*)\]/\2/p' |
    grep -vxE '(lib(c|dl|m|pthread|resolv|rt)|ld-linux-[a-z0-9-]+)\.so\.[0-9]+|libfuseline\.so|[$]ORIGIN' || true)
[ -z "$foreign" ] || refuse "$foreign"
