//go:build e2e && linux

package e2e

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/harness/harness/internal/scratch"
)

// session is what one run of a client showed.
type session struct {
	// output is what the client printed, and context what it sent the model apart from tool results.
	output, context string
}

// claude runs Claude Code in a project until the model has played its script.
func claude(t *testing.T, p scratch.Project, script []turn) session {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	m := &model{scripts: map[string][]turn{"": script}, calls: map[string]*call{}}
	home, temp := strings.TrimPrefix(p.Env[0], "HOME="), t.TempDir()
	var out []byte
	err := offline(func() error {
		listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
		if err != nil {
			return err
		}
		server := &http.Server{Handler: m, ReadHeaderTimeout: time.Minute}
		defer server.Close()
		go func() { _ = server.Serve(listener) }()
		client := exec.CommandContext(ctx, filepath.Join(scratch.Module(), ".tools/clients/node_modules/.bin/claude"),
			"-p", "go", "--output-format", "stream-json", "--verbose", "--permission-mode", "default",
			"--allowedTools", "Read,Edit,Write,Bash,Grep,Glob,Agent")
		client.Dir, client.WaitDelay, client.SysProcAttr = p.Root, time.Second, &syscall.SysProcAttr{Setpgid: true}
		client.Cancel = func() error { return syscall.Kill(-client.Process.Pid, syscall.SIGKILL) }
		client.Env = slices.Concat(p.Env, []string{
			"PATH=/usr/local/bin:/usr/bin:/bin", "TMPDIR=" + temp, "CLAUDE_CODE_TMPDIR=" + temp, "CLAUDE_CONFIG_DIR=" + home + "/.claude",
			"ANTHROPIC_API_KEY=dummy", fmt.Sprint("ANTHROPIC_BASE_URL=http://", listener.Addr()), "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1",
		})
		out, err = client.CombinedOutput()
		return err
	})
	if err != nil {
		t.Fatalf("%v (`make e2e` installs the client)\n%s", err, out)
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	return session{string(out), m.context.String()}
}

// refusedBy checks that the model saw a rule refuse the call.
func (c *call) refusedBy(t *testing.T, rule string) {
	t.Helper()
	if !c.failed || !strings.Contains(c.result, "rule="+rule) {
		t.Errorf("%s %v was not refused by %s: %s", c.tool, c.input, rule, c.result)
	}
}

// ran checks that the calls succeeded, and that the model heard nothing of harness.
func ran(t *testing.T, calls ...*call) {
	t.Helper()
	for _, c := range calls {
		if c.failed || c.result == "" || strings.Contains(c.result, "rule=") {
			t.Errorf("%s %v didn't run in silence: %s", c.tool, c.input, c.result)
		}
	}
}
