#!/usr/bin/env bash
# Uses the committed module as a stranger would, from outside the checkout: from a
# clone, by a git URL, and as a module zip. It also loads the assembly as a plugin.
set -euo pipefail
cd "$(dirname "$0")/.."
module=github.com/alias/alias
checkout=$PWD
work=$(mktemp -d)
trap 'chmod -R u+w "$work"; rm -rf "$work"' EXIT

copy_example() { cp "$checkout"/examples/particles/*.go . && rm ./*_test.go; }

git clone -q --bare . "$work/alias.git"
git -C "$work/alias.git" tag -f v1.0.0 HEAD

versions=$work/proxy/$module/@v
mkdir -p "$versions"
git archive --format=zip --prefix="$module@v1.0.1/" -o "$versions/v1.0.1.zip" HEAD -- . ':!bench'
git show HEAD:go.mod >"$versions/v1.0.1.mod"
echo '{"Version":"v1.0.1"}' >"$versions/v1.0.1.info"
echo v1.0.1 >"$versions/list"

# An empty module cache keeps these versions out of the real one, which serves the dependencies.
go mod download
GOPROXY=file://$work/proxy,file://$(go env GOMODCACHE)/cache/download,$(go env GOPROXY)
export GOPROXY GOMODCACHE=$work/cache GOBIN=$work/bin GOFLAGS='-trimpath -buildvcs=false' GONOSUMDB=$module

(
	git clone -q "$work/alias.git" "$work/clone"
	mkdir "$work/replaced" && cd "$work/replaced"
	go mod init example.com/game
	copy_example
	go mod edit -require "$module@v0.0.0" -replace "$module=$work/clone"
	printf 'package main\n\nimport _ "%s/dynamic"\n' $module >dynamic.go
	go mod tidy
	# Tidy also downloads what the tests of the imported packages need. The YAML module is testify's.
	downloaded=$(awk '$2 !~ /go.mod$/ { print $1 }' go.sum)
	if grep -Ev '^(github.com/(klauspost/cpuid/v2|stretchr/testify)|golang.org/x/sys|go.yaml.in/yaml/v3)$' <<<"$downloaded" >&2; then
		echo "go mod tidy downloads the modules above for a program that uses only the engine" >&2
		exit 1
	fi
	go run . >/dev/null
)

try() {
	local version=$1
	mkdir "$work/$version" && cd "$work/$version"
	go install "$module/cmd/lots@$version"
	"$GOBIN/lots" --version | grep -F "$version"
	[ "$(printf 'never,0\nalways,1\n' | "$GOBIN/lots" draw - --seed 1)" = always ]

	go mod init example.com/game
	go get "$module@$version"
	copy_example
	go build -o game .
	./game >expected
	mv particles.gif expected.gif
	local linked
	linked=$(go version -m game | awk '$1 == "dep" { printf "%s ", $2 }')
	if [ "$linked" != "github.com/klauspost/cpuid/v2 $module golang.org/x/sys " ]; then
		echo "the root package links $linked" >&2
		exit 1
	fi
}

(
	export GOPRIVATE=github.com/alias GIT_CONFIG_COUNT=1
	export GIT_CONFIG_KEY_0="url.file://$work/alias.git.insteadOf" GIT_CONFIG_VALUE_0=https://$module
	try v1.0.0
)
try v1.0.1

# In a plugin, assembly reaches its data through R15.
printf 'package main\n\nfunc Run() { main() }\n' >run.go
go build -buildmode=plugin -o game.so .
mkdir host
cat >host/main.go <<'GO'
package main

import "plugin"

func main() {
	game, err := plugin.Open("game.so")
	if err != nil {
		panic(err)
	}
	run, err := game.Lookup("Run")
	if err != nil {
		panic(err)
	}
	run.(func())()
}
GO
go run ./host | diff expected -
cmp expected.gif particles.gif
echo 'installed from a clone, by git URL and by module zip, and ran as a plugin'
