# Runs the main job in a scratch project with a scratch home. $1 is the folder that holds harness.
set -eu
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir -p "$scratch/home" "$scratch/project/.claude"
cd "$scratch/project"
path=$1:$PATH

show() {
	printf '\n$ %s\n' "$1"
	env -i PATH="$path" HOME="$scratch/home" CLAUDE_PROJECT_DIR="$PWD" sh -ec "$1"
}

# ask runs the launcher on a shell line, as Claude Code's wired entry does.
ask() {
	printf '{"tool_name":"Bash","tool_input":{"command":"%s"}}' "$1" |
		show "set -- claude PreToolUse; . .harness/gate  # the agent wants: $1"
}

cat >.claude/settings.json <<'JSON'
{
    "permissions": { "allow": ["Bash(make:*)"] },
    "hooks": {
        "Stop": [{ "hooks": [{ "type": "command", "command": "echo done" }] }]
    }
}
JSON
cp .claude/settings.json ../original.json

show 'git init -q && harness init && harness apply'
show 'harness doctor'
ask 'git status'
ask 'git reset --hard'
show 'harness uninstall'
show 'cmp .claude/settings.json ../original.json && echo "the original bytes are back"'
