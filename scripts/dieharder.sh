#!/usr/bin/env bash
# Runs Debian's dieharder on keyed words whose ids, ticks and streams count up:
# each alone, and then all together. It fails if a test does.
#
#   scripts/dieharder.sh [SECONDS]    for each of the four; 300 unless given
#
# About one result in a hundred is weak by chance.
set -euo pipefail
cd "$(dirname "$0")/../bench"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
go build -o "$work/words" ./words

status=0
for counting in ids ticks streams all; do
	echo "== $counting"
	# Time runs out long before the tests do, so the status says nothing.
	"$work/words" -keyed $counting | timeout "${1:-300}" stdbuf -oL dieharder -g 200 -a | tee "$work/results" || true
	awk '{ n[$NF]++ } END {
		printf "%d passed, %d weak, %d failed\n", n["PASSED"], n["WEAK"], n["FAILED"]
		exit n["FAILED"] || !n["PASSED"]
	}' FS='[ |]+' <(sed 's/ *$//' "$work/results") || status=1
done
exit $status
