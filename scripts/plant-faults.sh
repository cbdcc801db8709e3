#!/usr/bin/env bash
# Tests the tests: deletes one instruction of a kernel at a time, and lists the
# deletions that no test notices.
#
#   scripts/plant-faults.sh FILE.s [COUNT [TESTS]]
#
# It tries COUNT instructions, 100 unless given, spread evenly over the functions of
# FILE.s, with the macros that they take from headers. FILE.s is a path from the
# module's root. The tests are those of its package, of the fuzzers and of the root,
# and TESTS is a pattern for -run. The CPU must be able to run an amd64 kernel; arm64
# needs Debian's qemu-user and binutils-aarch64-linux-gnu.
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
home=$(dirname "$source")
symbols=$(go list "./$home")
packages=(fuzz .)
[ "$home" = . ] || packages=("$home" "${packages[@]}")

functions() { sed -En 's/^TEXT ·(\w+)\(SB\).*/\1/p' "$source"; }

# instructions BINARY prints the name, address, length and text of each of the file's
# instructions that BINARY has. The name is the same in every binary.
instructions() {
	for name in $(functions); do
		"${binutils}objdump" -d --insn-width=16 --disassemble="$symbols.$name.abi0" "$1" |
			awk -F '\t' -v name="$name" '$1 ~ /^ *[0-9a-f]+:$/ && $3 !~ /^(nop|data16|cs |xchg +%ax|int3|ret|vzeroupper|prefetch|prfm|udf|\.\.\.)/ {
				gsub(/[ :]/, "", $1); gsub(/ /, "", $2); print name "+" ++n, $1, length($2) / 2, $3, $4
			}'
	done
}

# passes PACKAGE BINARY runs the tests, for no longer than the limit.
limit=0
passes() (
	cd "$1"
	timeout -s KILL $limit "${runner[@]}" "$2" -test.short -test.failfast -test.run "$tests"
	exit
) >"$work/log" 2>&1

for i in "${!packages[@]}"; do
	go test -c -o "$work/$i" "./${packages[i]}" >/dev/null
	: >"$work/$i.list"
	[ -f "$work/$i" ] || continue # the package has no tests
	instructions "$work/$i" >"$work/$i.list"
	SECONDS=0
	passes "${packages[i]}" "$work/$i" || { cat "$work/log" && exit 1; }
	slowest=$((SECONDS > ${slowest:-0} ? SECONDS : ${slowest:-0}))
done
limit=$((5 + 4 * slowest))
# The linker drops a function that nothing calls, so a binary may have only some of them.
mapfile -t names < <(awk '!seen[$1]++ { print $1 }' "$work"/*.list)
total=${#names[@]}
for name in $(functions); do
	grep -q "^$name+" "$work"/*.list || { echo "no test of ${packages[*]} links $name" >&2 && exit 1; }
done
[ "$total" -gt 0 ] || { echo "$source has no function. For a header, name a file that includes it." >&2 && exit 1; }

# survives NAME deletes that instruction, and succeeds if every test still passes.
survives() {
	for i in "${!packages[@]}"; do
		found=$(grep "^$1 " "$work/$i.list") || continue
		read -r _ address length text <<<"$found"
		binary=$work/$i
		base=$(readelf -lW "$binary" | awk '$1 == "LOAD" && !found++ { print $3 }')
		cp "$binary" "$work/faulty"
		for ((n = 0; n < length; n += nop_bytes)); do printf '%b' "$nop"; done |
			dd of="$work/faulty" bs=1 seek=$((0x$address - base)) conv=notrunc status=none
		passes "${packages[i]}" "$work/faulty" || return 1
	done
	echo "$(go tool addr2line "$binary" <<<"$address" | sed -n '2s|.*/||p'): $text"
}

count=$((count < total ? count : total)) caught=0
for ((k = 0; k < count; k++)); do
	survives "${names[(2 * k + 1) * total / (2 * count)]}" || caught=$((caught + 1))
done
echo "the tests noticed $caught of $count deletions, among the $total instructions of $source"
