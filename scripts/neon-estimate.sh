#!/usr/bin/env bash
# Estimates the cycles a draw of each NEON loop, and of the tuned scalar loop,
# with llvm-mca. The model has no cache misses and no call overhead.
# Needs Debian's llvm-22 and binutils-aarch64-linux-gnu.
set -euo pipefail
shopt -s inherit_errexit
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

# cycles CPU LOOP... adds up the cycles a draw of loops. Each is SYMBOL:K:DRAWS, and makes DRAWS a turn.
cycles() {
	for each in "${@:2}"; do
		IFS=: read -r symbol k draws <<<"$each"
		loop "$symbol" "$k" | llvm-mca-22 -mtriple=aarch64 -mcpu="$1" -iterations=1000 |
			awk -v draws="$draws" '/^Total Cycles/ { print $3 / 1000 / draws }'
	done | awk '{ sum += $1 } END { printf "%.2f", sum }'
}

row() {
	printf '| %s |' "$1"
	for cpu in neoverse-n1 neoverse-v2; do
		estimate=$(cycles $cpu "${@:2}")
		printf ' %s |' "$estimate"
	done
	echo
}

# The loops are those for 64-bit items and indexes.
words=alias.generateNEON.abi0:1:16 planes=planes.guessNEON.abi0
table=alias.guessTableNEON.abi0 bank=alias.guessBankNEON.abi0
echo '| Cycles a draw | Neoverse N1 | Neoverse V2 |'
echo '|---|--:|--:|'
row 'tuned scalar' 'baseline.(*Scalar).Fill:1:1'
row 'words alone' $words
row 'up to 16 items' $words $planes:1:16
row 'up to 32 items' $words $planes:5:16
row 'up to 64 items' $words $planes:9:16
row 'more items' $words $table:9:8
row 'a short batch, up to 8 items' $words $table:1:8
row 'a short batch, up to 16 items' $words $table:5:8
row 'a bank' $words $bank:1:8 $bank:3:8
row 'keyed, up to 16 items' simd.encryptNEON.abi0:1:16 $planes:1:16
