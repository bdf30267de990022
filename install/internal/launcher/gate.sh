# Written by `harness apply`; change harness.yaml instead.
# A hook entry sources this with a host and an event as $1 and $2.
case ${XDG_DATA_HOME-} in
/*) harness_home=$XDG_DATA_HOME/harness ;;
*) harness_home=${HOME-}/.local/share/harness ;;
esac
harness_gate=$harness_home/harness-gate
harness_found() { [ -f "$harness_gate" ] && [ -s "$harness_gate" ] && [ -x "$harness_gate" ]; }

# What happens without the gate binary. A person may silence the warning, but not lift a block.
harness_mode=@MODE@
case $harness_mode:${HARNESS_WHEN_GATE_MISSING-} in
warn:ignore | ignore:warn | *:block) harness_mode=$HARNESS_WHEN_GATE_MISSING ;;
esac

# Most events have no answer to fall back on, so the shell needn't read any further.
case "$harness_mode $1 $2" in
@ANSWERED@) ;;
*) ! harness_found || exec "$harness_gate" gate "$@" ;;
esac

harness_event=$2
harness_why='the gate binary is not on this machine, or is damaged'
harness_starts() { case $harness_event in @STARTS@) ;; *) false ;; esac; }
@STAND_INS@

# The answer if the gate binary is missing or damaged.
harness_answer=
case "$harness_mode $1 $2" in
@ANSWERS@
esac

if harness_found; then
	[ "$harness_answer" ] || exec "$harness_gate" gate "$@"
	"$harness_gate" gate "$@" && exit 0
fi
[ -z "$harness_answer" ] || printf '%s\n' "$harness_answer"
exit 0
