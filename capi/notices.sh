#!/bin/sh
# Prints the licences and notices of Go and of every module that the library links. Run it from the root of the checkout.
set -eu

echo "Fuseline's library holds code of the projects below, each under its own terms."

modules=$(CGO_ENABLED=1 go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}' ./capi)
printf 'Go %s\n%s\n' "$(go env GOROOT)" "$modules" | sort -u | while read -r name folder; do
    printf '\n\n======== %s ========\n\n' "$name"

    # Some distributions keep Go's own licence outside its tree.
    find "$folder/" -maxdepth 1 -type f \( -iname 'LICEN[CS]E*' -o -iname 'NOTICE*' -o -name COPYING \) -exec cat {} + |
        grep '' || echo "See the licence that comes with $name."
done
