package page

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"time"
)

// Open gives a saved page to the program in BROWSER, or else to the system's own.
func Open(path string) error {
	// A browser that wasn't running yet keeps its opener waiting until it is closed.
	const timeToFail = 2 * time.Second
	systemOpeners := map[string]string{"darwin": "open", "windows": "explorer"}
	program := cmp.Or(os.Getenv("BROWSER"), systemOpeners[runtime.GOOS], "xdg-open")
	opener := exec.CommandContext(context.Background(), program, path)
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
