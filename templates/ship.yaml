
workflows:
  # A push is refused until the tests were seen to pass on the very files that it sends.
  - name: ship
    on_error: block
    steps:
      - name: test
        run: @TEST@
@FLAGS@
        # Files whose change calls for no other run:
        # except: ["*.md"]
      - name: push
        run: git push
