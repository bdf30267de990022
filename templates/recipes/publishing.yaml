# Asks before a package, an image or a release is published.
gates:
  # Most registries never give a version back. Dry runs pass.
  - name: publishing
    kind: command
    commands:
      - npm publish
      - npm unpublish
      - npm deprecate
      - pnpm publish
      - yarn publish
      - bun publish
      - deno publish
      - jsr publish
      - lerna publish
      - changeset publish
      - vsce publish
      - twine upload
      - uv publish
      - poetry publish
      - pdm publish
      - hatch publish
      - flit publish
      - cargo publish
      - cargo yank
      - gem push
      - gem yank
      - dotnet nuget push
      - mvn* deploy
      - gradle* publish
      - goreleaser release
      - docker push
      - docker build --push
      - podman push
      - helm push
      - gh release create
      - gh release delete
      - gh release upload
    allow: ["* *-help", npm help, cargo help, "* *-dry-run", "cargo publish *-n", "goreleaser *-snapshot"]
    mode: ask
    hint: A dry run, such as `npm publish --dry-run`, shows what would go out.

tests:
  - {name: publishing asks, run: pnpm -r publish --no-git-checks, expect: ask, rule: publishing}
  - {name: also through Python, run: python -m twine upload dist/app.whl, expect: ask, rule: publishing}
  - {name: a dry run of publishing passes, run: npm publish --access public --dry-run, expect: allow}
  - {name: reading releases passes, run: gh release list, expect: allow}
