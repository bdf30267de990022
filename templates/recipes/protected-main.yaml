# Refuses commits on the default branch, and pushes to it.
gates:
  # A push goes by its real destination. Tags, pulls and other repositories pass.
  - name: protected-main
    kind: command
    commands: [git commit, git push, git cherry-pick, git revert, git am]
    allow: [git commit --dry-run, git cherry-pick --abort, git revert --abort, git am --abort]
    branches: [@TRUNKS@]
    dirs: [., "*"]
    hint: Make a branch with `git switch -c NAME`, commit and push there, and open a pull request.

tests:
  - {name: no commit on main, run: 'git commit -m "fix: typo"', branch: main, expect: block, rule: protected-main}
  - {name: no push to main, run: "git push origin HEAD:main", branch: topic, expect: block, rule: protected-main}
  - {name: a new branch is open, run: 'git switch -c topic && git commit -m "fix: typo"', branch: main, expect: allow}
