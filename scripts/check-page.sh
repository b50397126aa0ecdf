#!/usr/bin/env bash
# Lints and type-checks the JavaScript of both pages. Needs Node.js and npm.
set -euo pipefail
cd "$(dirname "$0")/.."
tools=.ci/page

[[ $tools/node_modules/.package-lock.json -nt $tools/package-lock.json ]] ||
    npm ci --prefix $tools --ignore-scripts --no-audit --no-fund
$tools/node_modules/.bin/eslint --config $tools/eslint.config.js --max-warnings 0 \
    --ignore-pattern '**/vendor/' crates/web/src/page crates/tabletop/src/web/page src/page/files \
    $tools/eslint.config.js
$tools/node_modules/.bin/tsc --project $tools
