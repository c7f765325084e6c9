#!/bin/sh
# Has pip install each argument in turn (a wheel, a folder or a git URL) into a new environment outside the checkout,
# and runs the README's examples and the command with it.
set -eu

checkout=$(cd "$(dirname "$0")/../../.." && pwd)
elsewhere=$(mktemp -d)
trap 'rm -rf "$elsewhere"' EXIT

"${PYTHON:-python3}" -m venv "$elsewhere/venv"
unset PYTHONPATH FUSELINE_LIBRARY
PATH=$elsewhere/venv/bin:$PATH

for source in "$@"; do
    pip install --quiet --disable-pip-version-check --constraint "$checkout/bindings/python/pins.txt" "$source"
    (
        cd "$(mktemp -d "$elsewhere/work.XXXXXX")"
        test -f "$elsewhere"/venv/lib/python*/site-packages/fuseline/py.typed
        python "$checkout/bindings/python/tests/run_examples.py" "$checkout/README.md"

        fuseline web.csv --format csv --profile profile.html -c 'SELECT count(*) AS n FROM web' >out 2>/dev/null
        test "$(cat out)" = "$(printf 'n\n3')"
        test -s profile.html
    )
    pip uninstall --quiet --yes fuseline
    echo "Installed from $source, it runs the README's examples."
done
