#!/bin/sh
# Checks the HTML pages in a real browser, wide and narrow, in both languages. Needs Go, Node.js
# with npm, Chromium (on PATH, or named by $CHROMIUM) and a Chinese font.
#
#   scripts/browser-test.sh [FOLDER]    also keeps the pages and screenshots in FOLDER
set -eu

browser=${CHROMIUM:-$(command -v chromium || command -v chromium-browser || command -v google-chrome || true)}
if [ ! -x "$browser" ]; then
	echo "browser-test: no Chromium found: install it, or set CHROMIUM to its path" >&2
	exit 1
fi

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir -p "${1:-$work}"
out=$(cd "${1:-$work}" && pwd)
cd "$(dirname "$0")/.."

go build -o "$work/lots" ./cmd/lots
rules=cmd/lots/testdata
"$work/lots" simulate $rules/banner.yaml --seed 1 --times 2e6 --html "$out/banner.html" >/dev/null
"$work/lots" simulate $rules/hostile.yaml --seed 1 --times 1e5 --html "$out/hostile.html" >/dev/null
"$work/lots" odds $rules/hostile.yaml --lang zh --publish "$out/hostile_players.html" >/dev/null
for lang in en zh; do
	case $lang in
	en) set -- --title "Winter Wishes" --unit pull ;;
	zh) set -- --title 冬日祈愿 --unit 祈愿 --names $rules/names-zh.yaml ;;
	esac
	set -- "$work/lots" odds $rules/gacha.yaml --lang $lang "$@"
	"$@" -t pull --until witch --copies 3 --rolls 200 --publish "$out/players_$lang.html" --html "$out/goal_$lang.html" >/dev/null
	"$@" -t epic --publish "$out/plain_$lang.html" >/dev/null
	"$@" -t ten_pull --unit "" --publish "$out/ten_$lang.html" >/dev/null
	"$@" -t summer --publish "$out/box_$lang.html" >/dev/null
	"$@" -t ogre --var level=1..60 --until tag:epic --html "$out/range_$lang.html" >/dev/null
done

# The driver lives only as long as the test, outside the module.
npm install --prefix "$work" --no-audit --no-fund --ignore-scripts --loglevel error playwright-core@1.64.1 >/dev/null
NODE_PATH="$work/node_modules" node scripts/browser-test.cjs "$browser" "$out"
