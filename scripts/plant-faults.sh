#!/usr/bin/env bash
# Tests the tests: deletes one instruction of a kernel at a time, and lists the
# deletions that no test notices.
#
#   scripts/plant-faults.sh FILE.s [COUNT [TESTS]]
#
# It tries COUNT instructions, 100 unless given, spread evenly over FILE.s, which
# must be in the root package. TESTS is a pattern for -run. The CPU must be able to
# run an amd64 kernel; arm64 needs Debian's qemu-user and binutils-aarch64-linux-gnu.
#
# Read each survivor. It is a gap in the tests, unless the instruction only saves
# time, as one does that spares a draw from being settled in Go.
set -euo pipefail
cd "$(dirname "$0")/.."
source=${1:?name an assembly file} count=${2:-100} tests=${3:-.}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

export GOARCH=amd64 CGO_ENABLED=0
binutils='' runner=() nop='\x90' nop_bytes=1
if [[ $source = *_arm64.s ]]; then
	GOARCH=arm64 binutils=aarch64-linux-gnu- runner=(qemu-aarch64) nop='\x1f\x20\x03\xd5' nop_bytes=4
fi
packages=(fuzz .)

# instructions BINARY prints the address, length and text of each of the file's instructions.
instructions() {
	sed -En 's/^TEXT ·(\w+)\(SB\).*/\1/p' "$source" | while read -r name; do
		"${binutils}objdump" -d --insn-width=16 --disassemble="$(go list -m).$name.abi0" "$1"
	done | awk -F '\t' '$1 ~ /^ *[0-9a-f]+:$/ && $3 !~ /^(nop|data16|cs |xchg +%ax|int3|ret|vzeroupper|prefetch|prfm|udf|\.\.\.)/ {
		gsub(/[ :]/, "", $1); gsub(/ /, "", $2); print $1, length($2) / 2, $3, $4
	}'
}

# passes PACKAGE BINARY runs the tests, for no longer than the limit.
limit=0
passes() (
	cd "$1"
	timeout -s KILL $limit "${runner[@]}" "$2" -test.short -test.failfast -test.run "$tests"
	exit
) >"$work/log" 2>&1

for i in "${!packages[@]}"; do
	go test -c -o "$work/$i" "./${packages[i]}"
	instructions "$work/$i" >"$work/$i.list"
	SECONDS=0
	passes "${packages[i]}" "$work/$i" || { cat "$work/log" && exit 1; }
	slowest=$((SECONDS > ${slowest:-0} ? SECONDS : ${slowest:-0}))
done
limit=$((5 + 4 * slowest))
total=$(wc -l <"$work/0.list")
# The linker drops a function that nothing calls, and then the lists would not line up.
if [ "$total" = 0 ] || [ "$total" != "$(wc -l <"$work/1.list")" ]; then
	echo "the tests of ${packages[*]} must each link every function of $source" >&2
	exit 1
fi

# survives N deletes the Nth instruction, and succeeds if every test still passes.
survives() {
	for i in "${!packages[@]}"; do
		read -r address length text < <(sed -n "$1p" "$work/$i.list")
		base=$(readelf -lW "$work/$i" | awk '$1 == "LOAD" && !found++ { print $3 }')
		cp "$work/$i" "$work/faulty"
		for ((n = 0; n < length; n += nop_bytes)); do printf '%b' "$nop"; done |
			dd of="$work/faulty" bs=1 seek=$((0x$address - base)) conv=notrunc status=none
		passes "${packages[i]}" "$work/faulty" || return 1
	done
	echo "$(go tool addr2line "$work/$i" <<<"$address" | sed -n '2s|.*/||p'): $text"
}

count=$((count < total ? count : total)) caught=0
for ((k = 0; k < count; k++)); do
	survives $((1 + (2 * k + 1) * total / (2 * count))) || caught=$((caught + 1))
done
echo "the tests noticed $caught of $count deletions, among the $total instructions of $source"
