
workflows:
  # A push is refused until the tests were seen to pass on the very files that it sends.
  - name: ship
    steps:
      - name: test
        run: @TEST@
      - name: push
        run: git push
