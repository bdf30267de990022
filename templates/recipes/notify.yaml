# Shows a desktop notification when an agent has finished its turn.
hooks:
  # It uses what macOS, Linux or WSL has, else rings the terminal's bell, and never holds the agent up.
  # To keep it to yourself, add it with --user.
  - name: notify
    event: Stop
    timeout: 10s
    command: >-
      { if command -v osascript; then osascript -e 'display notification "The agent has finished." with title "harness"';
      elif command -v notify-send; then notify-send harness 'The agent has finished.';
      elif command -v wsl-notify-send.exe; then wsl-notify-send.exe 'The agent has finished.';
      else printf '\a' >/dev/tty; fi; } >/dev/null 2>&1 || true
