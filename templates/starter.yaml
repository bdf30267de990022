# yaml-language-server: $schema=https://raw.githubusercontent.com/harness/harness/main/docs/harness.schema.json
#
# The hooks and gates that this repository's coding agents run under.
# After a change, run `harness apply`, and commit what it writes.
# The line above gives editors completion; `harness schema` prints the same schema.
version: 1
requires: {harness: ">= 0.2"}

# Any of claude, codex, gemini, copilot and cursor.
hosts: @HOSTS@

# On a machine without harness: warn at session start, ignore it, or block tools.
when_gate_missing: warn
@START_DIRS@

gates:
  # Refuses git commands that lose work, such as reset --hard, clean -f and push --force.
  # The agent may still take back its own edits of this turn, file by file.
  - name: keep-work
    kind: git
    deny: destructive
    own_edits: allow
    allow: [git push --force-with-lease]

  # Refuses deleting the home, the project, .git, and folders that hold uncommitted work.
  - name: keep-files
    kind: delete

  # Saves uncommitted work, .env included, before each call that could change files.
  # If a script loses some, you and the agent are told, and `harness restore` brings it back.
  - name: recovery
    kind: recovery

  # The agent may edit this file, but it needs your yes to apply it, and can't turn gates off.
  - name: own-policy
    kind: self-protect

  # `harness add` lists ready-made gates: for secrets, databases, git hooks and more.
@TEMPLATE@

# What the gates should decide, for `harness test`.
tests:
  - {name: no hard reset, run: git reset --hard, expect: block, rule: keep-work}
  - {name: the repository stays, run: rm -rf .git, expect: block, rule: keep-files}

# Your own hooks. Those already in a host's settings stay as they are, and `harness adopt` takes them in.
# hooks:
#   - name: format
#     event: PostToolUse
#     matcher: Edit|Write
#     script: scripts/format.sh
#     timeout: 30s
