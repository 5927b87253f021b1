#!/usr/bin/env bash
# Build the sdist, and from it a wheel, in dist/. `make wheel` puts the tools on PATH.
set -euo pipefail
cd "$(dirname "$0")/.."

rm -rf dist build/unrepaired
python -m build --quiet --outdir build/unrepaired
mkdir dist
mv build/unrepaired/*.tar.gz dist/
if [ "$(uname)" = Linux ]; then
    auditwheel repair --wheel-dir dist build/unrepaired/*.whl
else
    mv build/unrepaired/*.whl dist/
fi
abi3audit --strict --summary dist/*.whl
python tools/inspect_wheel.py dist/*.whl
