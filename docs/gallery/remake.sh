#!/bin/sh
# Remakes the gallery by running the manual's commands with the `life` and the `python3` on the PATH.
set -eu

gallery=$(cd "$(dirname "$0")" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

[ $# -gt 0 ] || set -- guide pictures figures starts experiments python
for name in "$@"; do
  page=$gallery/../$name.md
  for language in sh python; do
    awk -v fence="\`\`\`$language" '/^```/ { inside = ($0 == fence); next } inside' "$page" > "blocks.$language"
  done
  bash -e blocks.sh > /dev/null
  python3 blocks.python
  grep -o '(gallery/[^)]*\.\(gif\|png\|svg\))' "$page" | tr -d '()' | while read -r picture; do
    cp "${picture#gallery/}" "$gallery"
  done
done
