# Asks before a package, an image or a release is published.
gates:
  # Most registries never give a version back. Dry runs pass.
  - name: publishing
    kind: command
    commands: [npm, pnpm, yarn, bun, deno, uv, poetry, pdm, hatch, flit, cargo, gem, docker, docker-compose, podman, helm]
    # The verb must be the subcommand, so `cargo test publish` passes.
    match: '^\S+( [-+]\S+( [^ -]\S*)?| run| npm| image| compose| workspaces? .*)* (publish|unpublish|deprecate|yank|push)( |$)|^docker (buildx )?build .*--push\b'
    allow: ["* *-help", "* -h", "* *-dry-run", "cargo publish *-n", "* run push"]
    mode: ask
    hint: A dry run, such as `npm publish --dry-run`, shows what would go out.

  - name: release-tools
    kind: command
    commands:
      - semantic-release
      - jsr publish
      - lerna publish
      - changeset publish
      - npx @changesets/cli* publish
      - vsce publish
      - twine upload
      - dotnet nuget push
      - mvn* deploy
      - gradle* publish
      - gradle* *:publish
      - gradle* publishTo*
      - gradle* publishAll*
      - goreleaser
      - gh release create
      - gh release delete
      - gh release upload
    allow:
      - "* *-help"
      - "* -h"
      - "* --version"
      - "* *-dry-run"
      - gradle* *ToMavenLocal
      - goreleaser *-snapshot
      - goreleaser build
      - goreleaser *check
      - goreleaser init
    mode: ask
    hint: Most of these tools have a dry run, which shows what would go out.

tests:
  - {name: publishing asks, run: pnpm -r publish --no-git-checks, expect: ask, rule: publishing}
  - {name: a dry run of publishing passes, run: npm publish --access public --dry-run, expect: allow}
  - {name: an upload asks, run: python -m twine upload dist/app.whl, expect: ask, rule: release-tools}
  - {name: reading releases passes, run: gh release list, expect: allow}
