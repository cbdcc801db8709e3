# shellcheck shell=bash
# Sourced by .ci/run. Legs run side by side, so they take turns to install.

tools=${XDG_CACHE_HOME:-$HOME/.cache}/alias-ci
mkdir -p "$tools"

# need PACKAGE... installs those of these Debian packages that are missing.
need() (
	exec 9>"$tools/apt.lock" && flock 9
	missing=() as_root=()
	for package; do
		dpkg-query -Wf '${Status}\n' "$package" 2>/dev/null | grep -q ' installed$' || missing+=("$package")
	done
	[ ${#missing[@]} -gt 0 ] || exit 0
	[ "$(id -u)" = 0 ] || as_root=(sudo)
	"${as_root[@]}" apt-get update -qq
	"${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
)

# from_conda FOLDER ARGUMENT... installs a ready-built program, which saves minutes of compiling.
from_conda() { flock "$tools/conda.lock" micromamba create -qy -p "$1" -c conda-forge "${@:2}"; }

# need_tool NAME VERSION PACKAGE puts a program that is written in Go on the PATH.
need_tool() {
	local folder=$tools/$1-$2
	PATH=$folder/bin:$PATH
	if [ -x "$folder/bin/$1" ]; then
		return
	elif command -v micromamba >/dev/null; then
		from_conda "$folder" --no-deps "$1=$2"
	else
		GOBIN=$folder/bin go install "$3@v$2"
	fi
}

# use_go VERSION makes go mean that release.
use_go() {
	local folder=$tools/go-$1
	export GOTOOLCHAIN=go$1 CGO_ENABLED=0
	if command -v micromamba >/dev/null; then
		[ -x "$folder/bin/go" ] || from_conda "$folder" "go-nocgo=$1"
		unset GOROOT
		PATH=$folder/bin:$PATH GOTOOLCHAIN=local
	fi
	go version | grep -F "go$1 "
}
