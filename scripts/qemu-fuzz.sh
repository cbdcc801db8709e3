#!/usr/bin/env bash
# For go test -exec: runs an arm64 test binary under qemu, fuzzing included.
# The fuzzer starts its workers from argv[0], so that must be a script that
# starts qemu again.
set -euo pipefail
binary=$1
shift
printf '#!/bin/sh\nexec qemu-aarch64 -0 "$0" "%s" "$@"\n' "$binary" >"$binary.sh"
chmod +x "$binary.sh"
exec "$binary.sh" "$@"
