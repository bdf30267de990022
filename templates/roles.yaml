
  # The specialists may look at the repository, and only the main agent changes it.
  - name: specialists
    kind: git
    deny: writes
    agents: [scout, planner, coder, qa, reviewer]

  - name: crew
    kind: subagents
    max_total: 100
    max_concurrent: 5

# Anyone may run tests at any time: no step here is a test command.
workflows:
  - name: change
    on_error: block
    steps:
      - {name: code, subagent: coder, edits: true}
      - {name: qa, subagent: qa, says: PASS}
      - {name: commit, run: git commit, agents: [main-agent]}

  - name: ship
    on_error: block
    steps:
      - name: review
        subagent: reviewer
        says: APPROVED
        hint: Have it review the whole change against the default branch.
      - {name: push, run: git push, agents: [main-agent]}
