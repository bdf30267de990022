# Written by `harness apply`; change harness.yaml instead.
# A hook entry sources this with a host and an event as $1 and $2.
harness_home=${HOME-}/.local/share/harness harness_exe=
[ "${OS-}" != Windows_NT ] || harness_home=${USERPROFILE-}/.local/share/harness harness_exe=.exe
case ${XDG_DATA_HOME-} in /* | ?:[/\\]*) harness_home=$XDG_DATA_HOME/harness ;; esac
harness_gate=$harness_home/harness-gate$harness_exe

# What happens without the gate binary. A person may silence the warning, but not lift a block.
harness_mode=@MODE@
case $harness_mode:${HARNESS_WHEN_GATE_MISSING-} in
warn:ignore | ignore:warn | *:block) harness_mode=$HARNESS_WHEN_GATE_MISSING ;;
esac

# Apply dates its marker after the binaries, so a binary that was written to since is newer.
harness_intact() { [ "$harness_home/@MARKER@" -nt "$harness_gate" ] && [ -x "$harness_gate" ]; }
[ "$harness_mode" = block ] || ! harness_intact || exec "$harness_gate" gate "$@"

harness_event=$2 harness_lost='' harness_answer=''
harness_why='the gate binary is not on this machine, or is damaged'
harness_starts() { case $harness_event in @STARTS@) ;; *) false ;; esac; }
harness_found() { [ -f "$harness_gate" ] && [ -s "$harness_gate" ] && [ -x "$harness_gate" ]; }
harness_version() { "$harness_gate" version --json </dev/null 2>/dev/null; }
harness_works() { harness_intact || { harness_found && case $(harness_version) in *'"version"'*) ;; *) false ;; esac; }; }

# The first stand-in is the harness beside the gate binary. The loss of a gate binary is told at the very next call.
if ! harness_works; then
	[ ! -e "$harness_home/@MARKER@" ] && [ ! -e "$harness_gate" ] || harness_lost=1
	[ "$harness_mode" = ignore ] || export @LOST@="$harness_lost"
	[ "$harness_mode$harness_lost" != warn1 ] || [ -e "$harness_home/@TOLD@" ] || harness_mode=warn-now
	harness_gate=$harness_home/harness$harness_exe
	harness_works || harness_gate=
fi
@STAND_INS@

# The answer if no gate runs.
case "$harness_mode $1 $2" in
@ANSWERS@
esac
if harness_found; then
	[ "$harness_answer" ] || exec "$harness_gate" gate "$@"
	"$harness_gate" gate "$@" && exit 0
fi
[ "$harness_answer" ] && printf '%s\n' "$harness_answer" && [ "$harness_mode" = warn-now ] && touch "$harness_home/@TOLD@"
exit 0
