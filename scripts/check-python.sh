#!/usr/bin/env bash
# Lints and type-checks the scripts that train the neural networks. Needs Python 3.11 and pip.
#
# PyTorch is too large to install for this, so calls into it are not type-checked (see mypy.ini).
set -euo pipefail
cd "$(dirname "$0")/../training"

packages=(ruff==0.16.9 mypy==1.20.0 numpy==2.3.5 pillow==12.3.0)
tools=${XDG_CACHE_HOME:-$HOME/.cache}/railbird-ci/python-lint
export PYTHONPATH=$tools/packages

if [[ $(cat "$tools/complete" 2>/dev/null) != "${packages[*]}" ]]; then
    rm -rf "$tools"
    python3 -m pip install --quiet --target "$PYTHONPATH" "${packages[@]}"
    echo "${packages[*]}" >"$tools/complete"
fi
"$PYTHONPATH/bin/ruff" check --no-cache
"$PYTHONPATH/bin/ruff" format --no-cache --check
python3 -m mypy --strict --cache-dir "$tools/mypy" .
