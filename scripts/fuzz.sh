#!/usr/bin/env bash
# Fuzzes each target for a while.
#
#   scripts/fuzz.sh [TIME [PATTERN]]                      TIME as for -fuzztime; 1m unless given
#   GOARCH=arm64 scripts/fuzz.sh 2m 'Kernels|Rows'        NEON, under qemu unless on arm64
#
# A race in Go 1.26 can end a timed run with a bare "context deadline exceeded" and no
# failing input. A count, such as 100000x, sets no deadline.
set -euo pipefail
cd "$(dirname "$0")/.."
time=${1:-1m}
pattern=${2:-Fuzz}
runner=()
if [ "$(go env GOARCH)" = arm64 ] && [ "$(go env GOHOSTARCH)" != arm64 ]; then
	runner=(-exec "$PWD/scripts/qemu-fuzz.sh")
fi
targets=$(grep -rEo --include='*_test.go' --exclude-dir=bench '^func Fuzz\w+' . | sed 's|/[^/]*:func | |' | grep -E "$pattern" | sort)
while read -r package target; do
	echo "$package $target"
	if ! log=$(go test "${runner[@]}" -run '^$' -fuzz "^$target\$" -fuzztime "$time" -fuzzminimizetime 100x "$package" 2>&1); then
		echo "$log"
		exit 1
	fi
	grep execs: <<<"$log" | tail -n 1 || true
done <<<"$targets"
