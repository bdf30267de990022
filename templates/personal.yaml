# yaml-language-server: $schema=https://raw.githubusercontent.com/harness/harness/main/docs/harness.schema.json
#
# Your own hooks and gates. They add to a project's, and can't loosen them.
# After a change, run `harness apply@FLAG@`.
version: 1
requires: {harness: ">= 0.2"}

# Any of claude, codex, gemini, copilot and cursor.
hosts: @HOSTS@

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
