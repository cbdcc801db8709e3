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

# need_tool NAME VERSION PACKAGE puts a program that is written in Go on the PATH.
need_tool() {
	local folder=$tools/$1-$2
	PATH=$folder/bin:$PATH
	if [ -x "$folder/bin/$1" ]; then
		return
	elif command -v micromamba >/dev/null; then
		# A ready-built program saves minutes of compiling.
		flock "$tools/conda.lock" micromamba create -qy -p "$folder" -c conda-forge --no-deps "$1=$2"
	else
		GOBIN=$folder/bin go install "$3@v$2"
	fi
}
