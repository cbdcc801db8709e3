#!/usr/bin/env bash
# Estimates the cycles a draw of each NEON loop, and of the tuned scalar loop,
# with llvm-mca. The model has no cache misses and no call overhead.
# Needs Debian's llvm-22 and binutils-aarch64-linux-gnu.
set -euo pipefail
cd "$(dirname "$0")/.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
(cd bench && GOARCH=arm64 go build -o "$work/bench" .)
aarch64-linux-gnu-objdump -d --no-show-raw-insn "$work/bench" >"$work/listing"

# loop SYMBOL K prints the body of the function's Kth loop.
loop() {
	awk -v symbol="$1>:" -v wanted="$2" '
		/>:$/ { inside = index($0, symbol) > 0; next }
		!inside || NF < 2 { next }
		{
			address = substr($1, 1, length($1) - 1)
			line[address] = ++n
			text = $0; sub(/^[^\t]*\t/, "", text); sub(/[ \t]*\/\/.*/, "", text)
			target = ""
			if (match(text, /[0-9a-f]+ <.*>$/)) {
				target = substr(text, RSTART); sub(/ .*/, "", target)
				text = substr(text, 1, RSTART - 1) "top"
			}
			code[n] = text
			if ($2 ~ /^b\./ && target in line && ++loops == wanted) {
				print "top:"
				for (i = line[target]; i <= n; i++) print code[i]
				exit
			}
		}' "$work/listing"
}

# cycles CPU SYMBOL K DRAWS prints the cycles a draw of a loop that makes DRAWS.
cycles() {
	loop "$2" "$3" | llvm-mca-22 -mtriple=aarch64 -mcpu="$1" -iterations=1000 |
		awk -v draws="$4" '/^Total Cycles/ { print $3 / 1000 / draws }'
}

for cpu in neoverse-n1 neoverse-v2; do
	scalar=$(cycles $cpu 'baseline.(*Scalar).Fill' 1 1)
	words=$(cycles $cpu alias.generateVector.abi0 1 16)
	row() {
		awk -v name="$1" -v scalar="$scalar" "BEGIN { c = $2; printf \"  %-14s %5.2f  %4.1fx\\n\", name, c, scalar / c }"
	}
	echo "$cpu: cycles a draw, and speed against the tuned scalar loop"
	row 'tuned scalar' "$scalar"
	row 'words alone' "$words"
	row 'n <= 8' "$words + $(cycles $cpu alias.pickVector.abi0 1 8)"
	row 'n <= 16' "$words + $(cycles $cpu alias.pickVector.abi0 2 8)"
	row 'n > 16' "$words + $(cycles $cpu alias.pickVector.abi0 3 8)"
	row 'bank' "$words + $(cycles $cpu alias.pickBankVector.abi0 1 8) + $(cycles $cpu alias.pickBankVector.abi0 2 8)"
done
