// Command peak runs a shell line and prints the peak memory of its largest process,
// in megabytes. A child's peak starts at its parent's, so the parent must be small.
package main

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"runtime"
	"syscall"
)

func main() {
	sh := exec.Command("/bin/sh", "-c", os.Args[1])
	sh.Stdin = os.Stdin
	if err := sh.Run(); err != nil {
		log.Fatal(err)
	}
	bytes := sh.ProcessState.SysUsage().(*syscall.Rusage).Maxrss
	if runtime.GOOS != "darwin" {
		bytes *= 1024
	}
	fmt.Print(float64(bytes) / 1e6)
}
