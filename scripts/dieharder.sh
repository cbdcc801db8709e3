#!/usr/bin/env bash
# Runs Debian's dieharder on keyed words whose ids, ticks and streams count up:
# each alone, and then all together. It fails if a test does.
#
#   scripts/dieharder.sh [SECONDS]    the four run side by side, for 900 unless given
#
# About one result in a hundred is weak by chance. The last line is the CPU time used.
set -euo pipefail
cd "$(dirname "$0")/../bench"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
go build -o "$work/words" ./words

countings=(ids ticks streams all)
for counting in "${countings[@]}"; do
	"$work/words" -keyed "$counting" | timeout --foreground "${1:-900}" stdbuf -oL dieharder -g 200 -a >"$work/$counting" &
done
# Time runs out long before the tests do, so their statuses say nothing.
wait

status=0
for counting in "${countings[@]}"; do
	echo "== $counting"
	awk -F '|' '{ print; gsub(/ /, ""); n[$NF]++ } END {
		printf "%d passed, %d weak, %d failed\n", n["PASSED"], n["WEAK"], n["FAILED"]
		exit n["FAILED"] || !n["PASSED"]
	}' "$work/$counting" || status=1
done
times
exit $status
