#!/bin/sh
# Remakes the gallery by running the commands in docs/pictures.md with the `life` on the PATH.
set -eu

gallery=$(cd "$(dirname "$0")" && pwd)
page=$gallery/../pictures.md
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

awk '/^```/ { inside = ($0 == "```sh"); next } inside' "$page" > commands.sh
sh -e commands.sh > /dev/null
grep -o '(gallery/[^)]*\.\(gif\|png\))' "$page" | tr -d '()' | while read -r picture; do
  cp "${picture#gallery/}" "$gallery"
done
