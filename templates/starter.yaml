# yaml-language-server: $schema=https://raw.githubusercontent.com/harness/harness/main/docs/harness.schema.json
#
# The hooks and gates that this repository's coding agents run under.
# After a change, run `harness apply`, and commit what it writes.
# The line above gives editors completion; `harness schema` prints the same schema.
version: 1
hosts: [claude]

# On a machine without harness: warn at session start, ignore it, or block tools.
when_gate_missing: warn

gates:
  # Refuses git commands that lose work, such as reset --hard, clean -f and push --force.
  - name: keep-work
    kind: git
    deny: destructive
    # allow: [git push --force-with-lease]

# Your own hooks. Those already in .claude/settings.json stay as they are.
# hooks:
#   - name: format
#     event: PostToolUse
#     matcher: Edit|Write
#     script: scripts/format.sh
#     timeout: 30s
