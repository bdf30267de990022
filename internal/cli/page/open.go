package page

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"time"

	"mvdan.cc/sh/v3/shell"
)

// Open gives a saved page to the command in BROWSER, or else to the system's own.
func Open(path string) error {
	// A browser that wasn't running yet keeps its opener waiting until it is closed.
	const timeToFail = 2 * time.Second
	systemOpeners := map[string]string{"darwin": "open", "windows": "rundll32 url.dll,FileProtocolHandler"}
	words, err := shell.Fields(cmp.Or(os.Getenv("BROWSER"), systemOpeners[runtime.GOOS], "xdg-open"), nil)
	if err != nil || len(words) == 0 {
		return errors.New("BROWSER holds no command")
	}

	program := words[0]
	opener := exec.CommandContext(context.Background(), program, append(words[1:], filepath.FromSlash(path))...)
	if err := opener.Start(); err != nil {
		return err
	}

	ended := make(chan error, 1)
	go func() { ended <- opener.Wait() }()
	select {
	case err := <-ended:
		if err != nil {
			return fmt.Errorf("%s ended with %w", program, err)
		}
	case <-time.After(timeToFail):
	}
	return nil
}
