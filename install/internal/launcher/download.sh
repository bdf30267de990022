
# Fetches the pinned archive unless it is kept, and unpacks it if its hash matches. Otherwise it prints why not.
harness_fetch() (
	folder=${harness_gate%/*}
	fail() { echo "$1" | tee "$folder/failure"; exit; }
	matches() { [ "$({ sha256sum || shasum -a 256; } <"$1" | cut -c1-64)" = "$harness_hash" ]; }
	command -v sha256sum >&2 || command -v shasum >&2 || fail 'neither sha256sum nor shasum is installed'
	mkdir -p "$folder" && part=$(mktemp -d "$folder/.part.XXXXXX") || fail 'its folder could not be written'
	trap 'rm -rf "$part"' EXIT
	trap exit HUP INT TERM
	find "$folder" -name '.part.*' -mmin +10 -prune -exec rm -rf {} +
	# Another session may put both in place meanwhile, so only a binary that was there before the check is in doubt.
	harness_found && unverified=$harness_gate || unverified=
	if ! matches "$folder/archive.tar.gz"; then
		rm -f "$unverified"
		# No file may pass 200 MB, in blocks of 512 bytes. A program that writes more is ended, and leaves no core.
		ulimit -c 0 && ulimit -f 390625
		if command -v curl >&2; then
			curl -fgsL --connect-timeout 10 --speed-time 10 --max-time 30 -o "$part/new" "$harness_url"
		else
			timeout 30 wget -q -t 1 -T 10 -O "$part/new" "$harness_url"
		fi
		status=$?
		case $status in
		0) matches "$part/new" || fail 'its hash is not the pinned one' ;;
		4) fail 'the connection failed or broke off' ;;
		5 | 6 | 7) fail 'the server could not be reached' ;;
		8 | 22) fail 'the server answered with an error' ;;
		18) fail 'the transfer was cut short' ;;
		28 | 124) fail 'the server took too long' ;;
		127) fail 'neither curl nor wget is installed' ;;
		153) fail 'the archive is too large' ;;
		*) fail "the transfer ended with status $status" ;;
		esac
		mv -f "$part/new" "$folder/archive.tar.gz"
	fi
	(cd "$part" && tar -xzof ../archive.tar.gz) || fail 'the archive could not be unpacked'
	"$part/harness$harness_exe" version >&2 || fail 'the archive holds no harness that runs here'
	mv -f "$part/harness$harness_exe" "$harness_gate" || fail 'its folder could not be written'
)

# Or else the release that harness.yaml pins serves. It is fetched at the start of a session, or once after a loss.
harness_from_download() {
	harness_lead='the gate binary is not on this machine, and'
	case $(uname -sm) in
@PINS@
	*) harness_why="$harness_lead no download is pinned for this system" && return ;;
	esac
	harness_gate=$harness_home/pinned/$harness_hash/harness$harness_exe
	harness_failure=
	if harness_starts || { [ "$harness_lost" ] && ! harness_found && [ ! -e "${harness_gate%/*}/failure" ]; }; then
		harness_failure=$(harness_fetch)
	elif ! harness_found; then
		read -r harness_failure <"${harness_gate%/*}/failure"
	fi
	harness_found || case $harness_failure in
	'') harness_why="$harness_lead is downloaded only when a session starts" ;;
	*) harness_why="$harness_lead its download failed: $harness_failure" ;;
	esac
}
harness_found || harness_from_download </dev/null 2>/dev/null
