# Written by `harness apply`; change harness.yaml instead.
# A hook entry sources this with a host and an event as $1 and $2.
case ${XDG_DATA_HOME-} in
/*) harness_gate=$XDG_DATA_HOME/harness/harness-gate ;;
*) harness_gate=${HOME-}/.local/share/harness/harness-gate ;;
esac
[ -f "$harness_gate" ] && [ -s "$harness_gate" ] && [ -x "$harness_gate" ] && exec "$harness_gate" gate "$@"

# The gate binary is missing. A person may silence the warning, but not lift a block.
harness_mode=@MODE@
case $harness_mode:${HARNESS_WHEN_GATE_MISSING-} in
warn:ignore | ignore:warn | *:block) harness_mode=$HARNESS_WHEN_GATE_MISSING ;;
esac
case "$harness_mode $1 $2" in
@ANSWERS@
esac
exit 0
