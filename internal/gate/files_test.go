package gate_test

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/harness/harness/internal/scratch"
)

func TestPathsThroughTheShell(t *testing.T) {
	t.Parallel()
	p := scratch.New(t)
	apply(t, p, `gates: [{name: g, kind: paths, paths: [".env*", "*.pem", /vault/], except: [.env.example]}]`)
	p.Sh(`git init -q; mkdir -p src/deep vault; touch .env .env.example key.pem vault/a src/main.go; ln -s .env alias; ln -s ../vault src/door; ln -s src/deep shortcut; echo KEY=1 >.env`)
	judged(t, p, "g", []string{
		"cat .env", "cat ./src/../.env.local", "cd src && head -1 ../.env", "cat alias", "cat src/door/a", "cat shortcut/../../.env", "cat .e*", "cat *.pem",
		"echo X=1 >>.env", "sort <.env", "tee .env </dev/null", "sed -i s/a/b/ .env", "cp .env /tmp/x", "cp /tmp/x .env", "mv .env old", "rm -rf vault",
		"grep -r KEY .", "f=.env; cat $f", "sh -c 'cat .env'", "source .env", "base64 key.pem", "dd if=.env", "echo $(cat .env)", "awk 1 .env", "cat " + p.Path(".env"),
		"find . -name '*.pem' | grep -v x | xargs cat", `find . -name '*.pem' | while read f; do cat "$f"; done`, "git log -p -- .env", "jq --rawfile a .env . x",
		"git grep --no-index KEY", "zip -r /tmp/a.zip . -x '.env*' 'vault/*'", "find . -size -1k -delete", "find . -mtime -1 -delete", "find . -size +1k -exec rm -rf {} +",
		"T=$(mktemp -d -p .) && echo >$T/.env",
	}, []string{
		"cat .env.example", "echo .env", "ls -la .env", "grep .env src/main.go", "git commit -m 'ignore .env'", "echo .env >>.gitignore", "test -f .env",
		"grep -r KEY src/deep", "grep -r --include='*.go' KEY .", "cat src/vault/a", "cat <<E\n.env\nE", "cd src && cat main.go", "cat /etc/ssl/cert.pem",
		"jq --arg k v '.env[$k]' x", "yq e .env x", `find . | grep '\.go$' | xargs cat`,
		"zip -r /tmp/a.zip . -x '.env*' '*.pem' 'vault/*' alias 'src/*' -q", "find . -size +10M -exec rm {} +", "find . -mtime +30 -delete", "find . -mmin +90 -delete",
		"T=$(mktemp -d) && echo A=1 >$T/.env",
	})
}

func TestPathsThroughTools(t *testing.T) {
	t.Parallel()
	p := scratch.New(t)
	apply(t, p, `gates: [{name: unread, kind: paths, paths: [secret], access: [read]}, {name: frozen, kind: paths, paths: [gen/], access: [write]}]`)
	p.Sh("mkdir gen; touch secret gen/a; ln -s gen/a alias")
	for _, c := range []struct {
		tool  string
		input object
		rule  string
	}{
		{"Read", object{"file_path": p.Path("secret")}, "unread"},
		{"Grep", object{"path": "secret", "output_mode": "content"}, "unread"},
		{"Grep", object{"path": "secret", "output_mode": "count"}, ""},
		{"Grep", object{"output_mode": "content"}, "unread"},
		{"Grep", object{"output_mode": "content", "glob": "*.go"}, ""},
		{"Write", object{"file_path": p.Path("secret")}, ""},
		{"Read", object{"file_path": p.Path("gen/a")}, ""},
		{"Edit", object{"file_path": p.Path("alias")}, "frozen"},
		{"Write", object{"file_path": p.Path("gen/new/file")}, "frozen"},
		{"NotebookEdit", object{"notebook_path": p.Path("gen/n.ipynb")}, "frozen"},
	} {
		if got := ruleOf(request(p, c.tool, c.input, nil)); got != c.rule {
			t.Errorf("%s %v: got rule %q, want %q", c.tool, c.input, got, c.rule)
		}
	}
}

func TestReadSize(t *testing.T) {
	t.Parallel()
	p, long := scratch.New(t), strings.Repeat("line\n", 10)
	apply(t, p, "gates: [{name: big, kind: read-size, max_lines: 10, except: ['*.lock']}]")
	for name, c := range map[string]struct{ content, rule string }{
		"ten.go": {long, "big"}, "unended.go": {long[:len(long)-1], "big"}, "crlf.go": {strings.ReplaceAll(long, "\n", "\r\n"), "big"},
		"nine.go": {long[5:], ""}, "empty.go": {"", ""}, "binary": {"\x00" + long, ""},
		"build.log": {long, ""}, "a.jsonl": {long, ""}, "coverage.xml": {long, ""}, "yarn.lock": {long, ""},
	} {
		p.Write(name, c.content)
		if got := ruleOf(read(p, name)); got != c.rule {
			t.Errorf("%s: got rule %q, want %q", name, got, c.rule)
		}
	}
	p.Sh("mkfifo pipe")
	file := p.Path("ten.go")
	for what, answer := range map[string]string{
		"a missing file": read(p, "absent").Raw, "a folder": read(p, ".").Raw, "a pipe": read(p, "pipe").Raw,
		"an offset":  request(p, "Read", object{"file_path": file, "offset": 0}, nil).Raw,
		"a limit":    request(p, "Read", object{"file_path": file, "limit": 5000}, nil).Raw,
		"a subagent": request(p, "Read", object{"file_path": file}, object{"agent_id": "a", "agent_type": "coder"}).Raw,
	} {
		if answer != "" {
			t.Errorf("%s: %s", what, answer)
		}
	}
	reason := reasonOf(request(p, "Read", object{"file_path": file}, object{"agent_type": "lead"}))
	for _, way := range []string{"range", "search", "subagent", "harness config set gates.big.mode warn"} {
		if !strings.Contains(reason, way) {
			t.Errorf("%q doesn't name %q", reason, way)
		}
	}
}

func TestReadSizeOnlyWhileAFileIsFresh(t *testing.T) {
	t.Parallel()
	p := scratch.New(t)
	apply(t, p, "gates: [{name: big, kind: read-size, max_lines: 1, mode: warn, if_touched: .run/current}]")
	if answer := read(p, "harness.yaml"); answer.Exists() {
		t.Errorf("without the file: %s", answer)
	}
	p.Write(".run/current", "")
	for age, warns := range map[time.Duration]bool{5 * time.Hour: true, 7 * time.Hour: false} {
		if err := os.Chtimes(p.Path(".run/current"), time.Time{}, time.Now().Add(-age)); err != nil {
			t.Fatal(err)
		}
		if answer := read(p, "harness.yaml"); answer.Get("systemMessage").Exists() != warns || answer.Get("hookSpecificOutput").Exists() {
			t.Errorf("at %s: %s", age, answer)
		}
	}
}

func astFirst(t *testing.T) scratch.Project {
	t.Helper()
	p := scratch.New(t)
	apply(t, p, `gates: [{name: ast, kind: read-after, paths: ["tests/**/*.py"], after: scripts/ast.py source}]`)
	p.Write("tests/deploy/test_ship.py", "")
	return p
}

func TestWhatOpensAFileForReading(t *testing.T) {
	t.Parallel()
	for line, opens := range map[string]bool{
		"scripts/ast.py source tests/deploy/test_ship.py":                true,
		"python3 scripts/ast.py source deploy.test_ship.helper":          true,
		"cd tests && ../scripts/ast.py source deploy/test_ship.py && ls": true,
		"scripts/ast.py source deploy.test_shipping":                     false,
		"scripts/ast.py source other/test_ship.py":                       false,
		"scripts/ast.py outline tests/deploy/test_ship.py":               false,
		"echo scripts/ast.py source tests/deploy/test_ship.py":           false,
		"scripts/ast.py source tests/deploy/test_ship.py || true":        false,
	} {
		p := astFirst(t)
		succeed(t, p, line)
		if got := read(p, "tests/deploy/test_ship.py"); got.Exists() == opens {
			t.Errorf("after %s: %s", line, got)
		}
	}
}

func TestReadAfterOpensOnlyReadAndOnlyForTheSession(t *testing.T) {
	t.Parallel()
	const file, line = "tests/deploy/test_ship.py", "scripts/ast.py source test_ship"
	p := astFirst(t)
	send(p, "PostToolUseFailure", shellCall(line))
	send(p, "PostToolUse", merged(shellCall(line), object{"tool_response": object{"backgroundTaskId": "b"}}))
	if ruleOf(read(p, file)) != "ast" {
		t.Error("a run that didn't succeed opened the file")
	}
	succeed(t, p, line)
	judged(t, p, "ast", []string{"cat " + file, "grep -rn x tests", "sed -n 1p " + file, "head " + file}, []string{"python3 " + file, "wc -l " + file, "sed -i s/a/b/ " + file})
	if ruleOf(request(p, "Grep", object{"path": file, "output_mode": "content"}, nil)) != "ast" {
		t.Error("Grep prints the file")
	}
	for _, session := range []string{"two", "", "../one", ".."} {
		if session != "two" {
			send(p, "PostToolUse", merged(shellCall(line), object{"session_id": session}))
		}
		if ruleOf(request(p, "Read", object{"file_path": p.Path(file)}, object{"session_id": session})) != "ast" {
			t.Errorf("the file is open in session %q", session)
		}
	}
}
