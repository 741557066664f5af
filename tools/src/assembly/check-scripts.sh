#!/bin/sh
# Runs ShellCheck, where it is installed, on every shell script of the project.
set -eu

if ! command -v shellcheck >/dev/null; then
    echo "ShellCheck is not installed, so the shell scripts are not checked."
    exit 0
fi
cd ..
find . \( -name .git -o -name target -o -name node_modules \) -prune -o -type f \
    -exec awk 'FNR == 1 && /^#!.*[\/ ](ba)?sh$/ { print FILENAME } { nextfile }' {} + |
    tr '\n' '\0' | xargs -0 shellcheck
