#!/bin/sh
# Installs a wheel into a new environment outside the checkout, and runs the README's examples with it.
set -eu

checkout=$(cd "$(dirname "$0")/../../.." && pwd)
wheel=$(realpath "$1")
elsewhere=$(mktemp -d)
trap 'rm -rf "$elsewhere"' EXIT

"${PYTHON:-python3}" -m venv "$elsewhere/venv"
cd "$elsewhere"
unset PYTHONPATH FUSELINE_LIBRARY
venv/bin/pip install --quiet --disable-pip-version-check --constraint "$checkout/bindings/python/pins.txt" "$wheel"

test -f venv/lib/python*/site-packages/fuseline/py.typed
venv/bin/python "$checkout/bindings/python/tests/run_examples.py" "$checkout/README.md"
echo "$(basename "$wheel") runs the README's examples."
