//go:build e2e && linux

package e2e

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"

	"github.com/harness/harness/internal/scratch"
)

// browser is a tab of headless Chromium, in a network namespace of its own.
type browser struct {
	t   *testing.T
	ctx context.Context

	mutex sync.Mutex
	// requests are the addresses that the tab has asked for, and messages all that its console has shown.
	requests, messages []string
}

func newBrowser(t *testing.T) *browser {
	t.Helper()
	path, err := exec.LookPath("chromium")
	if err != nil {
		t.Fatalf("%v (.ci/run installs Debian's chromium)", err)
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path),
		// Chromium won't start its sandbox for root, which these tests are, if only in a user namespace.
		chromedp.NoSandbox,
		chromedp.ModifyCmdFunc(func(cmd *exec.Cmd) {
			cmd.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWNET}
		}))
	ctx, stop := context.WithTimeout(t.Context(), 3*time.Minute)
	ctx, stopBrowser := chromedp.NewExecAllocator(ctx, options...)
	ctx, closeTab := chromedp.NewContext(ctx)
	t.Cleanup(func() {
		closeTab()
		stopBrowser()
		stop()
	})
	b := &browser{t: t, ctx: ctx}
	b.do(chromedp.EmulateViewport(1280, 900))
	requests, messages := chromedp.Events(ctx, network.RequestWillBeSent), chromedp.Console(ctx)
	go func() {
		for request, err := range requests {
			b.note(&b.requests, err, func() string { return request.Request.URL })
		}
	}()
	go func() {
		for message, err := range messages {
			b.note(&b.messages, err, func() string { return fmt.Sprintf("%+v", message) })
		}
	}()
	return b
}

func (b *browser) note(list *[]string, err error, text func() string) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if err == nil {
		*list = append(*list, text())
	}
}

// seen returns the requests and the messages since it was last asked.
func (b *browser) seen() (requests, messages []string) {
	// Events arrive in order, so a message of the test's own shows that all earlier ones are in.
	b.text(`(console.debug("end of the test's step"), "")`)
	for range 500 {
		time.Sleep(10 * time.Millisecond)
		b.mutex.Lock()
		requests, messages = b.requests, b.messages
		isComplete := len(messages) > 0 && strings.Contains(messages[len(messages)-1], "end of the test's step")
		if isComplete {
			b.requests, b.messages = nil, nil
		}
		b.mutex.Unlock()
		if isComplete {
			return requests, messages[:len(messages)-1]
		}
	}
	b.t.Fatalf("the console is silent, or has only %q", messages)
	return nil, nil
}

func (b *browser) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	if err := chromedp.Do(b.ctx, steps...); err != nil {
		b.t.Fatal(err)
	}
}

// text returns the value of a script, as a string.
func (b *browser) text(script string) string {
	b.t.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[string]("(async () => String(await "+script+"))()", chromedp.EvalAwaitPromise))
	if err != nil {
		b.t.Fatalf("%s: %v", script, err)
	}
	return value
}

// expect checks the value of a script, once the page has dealt with what came before.
func (b *browser) expect(script, want string) {
	b.t.Helper()
	b.text("new Promise((done) => setTimeout(done, 20))")
	if got := b.text(script); got != want {
		b.t.Errorf("%s is %q, and should be %q", script, got, want)
	}
}

// open shows the page that a shell line prints, and returns its address and its size.
func (b *browser) open(p scratch.Project, line string) (address string, size int) {
	b.t.Helper()
	page, _ := p.Try(line) // fleet exits 1 on an error
	file := b.t.TempDir() + "/page.html"
	if err := os.WriteFile(file, []byte(page), 0o600); err != nil {
		b.t.Fatal(err)
	}
	address = (&url.URL{Scheme: "file", Path: file}).String()
	b.do(chromedp.Navigate(address))
	return address, len(page)
}

// expectQuiet checks that the tab has asked for nothing but the page, and that its console is empty.
func (b *browser) expectQuiet(address string) {
	b.t.Helper()
	if requests, messages := b.seen(); len(requests) != 1 || requests[0] != address || len(messages) > 0 {
		b.t.Errorf("the requests were %q, and the console has %q", requests, messages)
	}
}
