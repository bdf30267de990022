# yaml-language-server: $schema=https://raw.githubusercontent.com/harness/harness/main/docs/harness.schema.json
#
# Your own hooks and gates. They add to a project's, and can't loosen them.
# After a change, run `harness apply@FLAG@`.
version: 1
requires: {harness: ">= 0.3"}

# Any of claude, codex, gemini, copilot, cursor and opencode.
hosts: @HOSTS@

gates:
  # Asks you before git would lose work that isn't the agent's own, here or on a remote.
  # Where a host can't ask, it refuses, and you can reply `harness approve`.
  - name: keep-work
    kind: git
    mode: ask
    deny: destructive
    own_edits: allow
    allow: [git push --force-with-lease]

  # Asks you before a deletion would sweep up such work. Refuses deleting the home, the project or .git.
  - name: keep-files
    kind: delete
    mode: ask

  # Saves uncommitted work, .env included, before each call that could change files.
  # If a script loses some, you and the agent are told, and `harness restore` brings it back.
  - name: recovery
    kind: recovery
