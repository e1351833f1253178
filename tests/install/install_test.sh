#!/usr/bin/env bash
# usage: install_test.sh BUILD_FOLDER
# Installs a build, moves it, and uses the program and the library from there.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
build=$(cd "$1" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

fail() {
  echo "install_test: $1" >&2
  exit 1
}

# By component, which leaves the manifest of a real installation alone.
for component in program library; do cmake --install "$build" --component $component --prefix first >/dev/null; done
prefix="$scratch/moved here"
mv first "$prefix"

strays=$(find "$prefix" -type f -printf '%P\n' | grep -v brokersim) && fail "others could own these names: $strays"
grep -rF -e "${here%/tests/install}/" -e "$build/" --include='*.cmake' "$prefix" && fail "these name the checkout"
[[ -f $prefix/share/doc/brokersim/docs/install.md ]] || fail "the manual is missing"
[[ -d $prefix/share/doc/brokersim/scenarios ]] || fail "the manual cannot reach the scenarios"

"$prefix/bin/brokersim" test "$prefix/share/brokersim/scenarios/replay.yaml"

cmake -S "$here" -B orders -DCMAKE_PREFIX_PATH="$prefix"
grep -qF "brokersim_DIR:PATH=$prefix" orders/CMakeCache.txt || fail "another installation was found"
cmake --build orders
orders/orders_test
