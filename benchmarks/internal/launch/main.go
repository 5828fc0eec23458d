//go:build unix

// Launch runs its arguments and prints the nanoseconds and the peak resident
// bytes that they took on stderr. All their own output goes to stdout.
//
// Linux counts a parent's memory in its child's peak, so the measuring has to
// be done by a process as small as this one.
package main

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"syscall"
	"time"
)

func main() {
	cmd := exec.Command(os.Args[1], os.Args[2:]...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stdout
	start := time.Now()
	err := cmd.Run()
	elapsed := time.Since(start)
	if cmd.ProcessState == nil {
		fmt.Println(err)
		os.Exit(1)
	}
	peak := cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss
	if runtime.GOOS != "darwin" {
		peak *= 1024
	}
	fmt.Fprintln(os.Stderr, elapsed.Nanoseconds(), peak)
	os.Exit(cmd.ProcessState.ExitCode())
}
