#!/bin/sh
# Hands one event of the harness $1 to augment-hook. A plugin cannot bring the programs with it, so
# this looks for them where the shims do. It starts no other process on the way.
host=$1

try() {
	[ -f "$1/augment-hook" ] && [ -x "$1/augment-hook" ] && exec "$1/augment-hook" "$host"
}

# A repository can fill a part of PATH, as with .venv/bin. A home directory under git is no such repository.
repository=/dev/null
dir=$PWD
while [ "$dir" != "${dir%/*}" ]; do
	case $HOME/ in "$dir"/*) break ;; esac
	[ -e "$dir/.git" ] && repository=$dir
	dir=${dir%/*}
done

set -f
IFS=:
for dir in $PATH; do
	case $dir/ in
	[!/]* | *node_modules* | "$repository"/*) ;;
	*) try "$dir" ;;
	esac
done
try "$HOME/.local/bin"
try "$HOME/go/bin"

# The event is read in any case, since a harness reports a broken pipe. The model never sees a systemMessage.
case $AUGMENT_MODE/$(cat) in
[Oo][Ff][Ff]/*) ;;
*'"source":"startup"'*)
	echo '{"systemMessage":"graphside: augment-hook is not on PATH, in ~/.local/bin or in ~/go/bin, so the code graph is off. Run `go install ./cmd/augment ./cmd/augment-hook ./cmd/augment-ts` in a checkout of graphside, or copy the three programs of a release archive into one of those places."}'
	;;
esac
exit 0
