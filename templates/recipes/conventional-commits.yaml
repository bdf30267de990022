# Refuses commit messages that don't start with a type, as in "fix(parser): allow tabs".
gates:
  # The form is that of conventionalcommits.org. A merge, a fixup and an amend that keeps its message pass.
  - name: conventional-commits
    kind: commit
    require_message: '^(build|chore|ci|docs|feat|fix|perf|refactor|revert|style|test)(\([^()]+\))?!?: \S|^Revert "'
    hint: 'Start with a type and a colon, as in `fix(parser): allow tabs`.'

tests:
  - {name: a message needs a type, run: git commit -am "Fixed it", branch: topic, expect: block, rule: conventional-commits}
  - {name: a typed message passes, run: 'git commit -am "feat(api)!: drop v1"', branch: topic, expect: allow}
  - {name: a kept message passes, run: git commit --amend --no-edit, branch: topic, expect: allow}
