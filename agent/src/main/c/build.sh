#!/bin/sh
# Compiles the shepherd into the given file, unless that is newer than every source.
set -eu
sources=$(dirname "$0")
target=$1

if [ -x "$target" ] && [ -z "$(find "$sources" -type f -newer "$target")" ]; then
    exit 0
fi
mkdir -p "$(dirname "$target")"
# Running shepherds keep the old file, since the new one is moved into place.
cc -std=gnu11 -D_GNU_SOURCE -O2 -Wall -Wextra -Werror -o "$target.$$" "$sources"/*.c
mv -f "$target.$$" "$target"
