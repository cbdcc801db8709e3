#!/usr/bin/env bash
# Checks each WORD in the NEON assembly against the mnemonic beside it.
# Needs Debian's qemu-user and binutils-aarch64-linux-gnu: asm2plan9s encodes
# only for the architecture it was built for, with the assembler named as.
set -euo pipefail
cd "$(dirname "$0")/.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
(cd bench && GOARCH=arm64 go build -o "$work/asm2plan9s" github.com/minio/asm2plan9s)
ln -s "$(command -v aarch64-linux-gnu-as)" "$work/as"

# A macro that adds register numbers to an encoding is checked with them all 0.
grep -rho --include='*_arm64.[sh]' 'WORD \$.*' . | sed -E 's/\+REGISTERS\([^)]*\)//; s/^/    /' >"$work/written"
# Every encoding is zeroed first, so a line that asm2plan9s skips cannot pass.
sed -E 's/\$0x[0-9a-fA-F]+/$0x00000000/' "$work/written" >"$work/encoded.s"
PATH="$work:$PATH" qemu-aarch64 "$work/asm2plan9s" "$work/encoded.s" >/dev/null
diff "$work/written" "$work/encoded.s"
echo "$(wc -l <"$work/written") encodings match their mnemonics"
