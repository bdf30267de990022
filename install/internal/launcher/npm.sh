
# Or else the npm package serves, here or in the main checkout. A copy outlasts a reinstall, until a session starts.
harness_from_npm() {
	cd -P . && harness_gate=$harness_home/npm$PWD/.harness/harness$harness_exe
	if ! harness_starts && harness_found; then return; fi
	harness_top=$PWD harness_git=
	until [ -e "$harness_top/.git" ] || [ -z "$harness_top" ]; do harness_top=${harness_top%/*}; done
	read -r harness_key harness_git <"$harness_top/.git"
	set -- node_modules/@SCOPE@ "${harness_git%/.git/worktrees/*}${PWD#"$harness_top"}/node_modules/@SCOPE@"
	case $harness_git in */.git/worktrees/*) ;; *) set -- "$1" "$1" ;; esac
	for harness_npm in "$1" "$1/harness/.." "$1/harness/$1" "$1/harness/../$1" \
		"$2" "$2/harness/.." "$2/harness/$1" "$2/harness/../$1"; do
		for harness_file in @PLATFORMS@; do
			harness_file=$harness_npm/harness-$harness_file/bin/harness$harness_exe
			[ -x "$harness_file" ] && "$harness_file" version || continue
			cmp -s "$harness_file" "$harness_gate" || {
				mkdir -p "${harness_gate%/*}" && harness_part=$(mktemp "$harness_gate.XXXXXX") &&
					cp "$harness_file" "$harness_part" && chmod 755 "$harness_part" && mv -f "$harness_part" "$harness_gate"
			} || rm -f "${harness_part-}" "$harness_gate"
			harness_found || harness_gate=$harness_file
			return 0
		done
	done
	[ ! -e "$harness_gate" ] || rm -f "$harness_gate"
}
harness_found || harness_from_npm </dev/null >/dev/null 2>&1
