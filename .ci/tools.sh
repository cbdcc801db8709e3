# Sourced by .ci/run: installs the tools that are missing, and defines oldest_go.

missing=()
for package in gcc g++ libabsl-dev libgsl-dev qemu-user binutils-aarch64-linux-gnu chromium; do
	dpkg -s $package >/dev/null 2>&1 || missing+=($package)
done
command -v npm >/dev/null || missing+=(nodejs npm)
dpkg -s fonts-noto-cjk >/dev/null 2>&1 || missing+=(fonts-noto-cjk)
if [ ${#missing[@]} -gt 0 ]; then
	as_root=()
	[ "$(id -u)" = 0 ] || as_root=(sudo)
	"${as_root[@]}" apt-get update -qq
	"${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
fi

tools=${XDG_CACHE_HOME:-$HOME/.cache}/alias-ci
lint_version=2.12.2
old_version=1.24.13
lint=$tools/lint-$lint_version
old=$tools/go-$old_version

# conda-forge has both ready built, which saves minutes. Without it, go fetches them.
if command -v micromamba >/dev/null; then
	[ -x "$lint/bin/golangci-lint" ] || micromamba create -qy -p "$lint" -c conda-forge --no-deps "golangci-lint=$lint_version"
	[ -x "$old/bin/go" ] || micromamba create -qy -p "$old" -c conda-forge "go-nocgo=$old_version"
	oldest_go() { env -u GOROOT GOTOOLCHAIN=local CGO_ENABLED=0 "$old/bin/go" "$@"; }
else
	[ -x "$lint/bin/golangci-lint" ] || GOBIN=$lint/bin go install "github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$lint_version"
	oldest_go() { GOTOOLCHAIN=go$old_version go "$@"; }
fi
golangci-lint() { "$lint/bin/golangci-lint" "$@"; }
[[ $(oldest_go version) == *"go$old_version "* ]]
