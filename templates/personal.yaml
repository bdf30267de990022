# yaml-language-server: $schema=https://raw.githubusercontent.com/harness/harness/main/docs/harness.schema.json
#
# Your own hooks and gates. They add to a project's, and can't loosen them.
# After a change, run `harness apply@FLAG@`.
version: 1

# Any of claude, codex, gemini, copilot and cursor.
hosts: @HOSTS@

gates:
  # Refuses git commands that lose work, such as reset --hard, clean -f and push --force.
  - name: keep-work
    kind: git
    deny: destructive
