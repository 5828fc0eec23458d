//go:build unix

package proc

import (
	"os/exec"
	"syscall"
)

// terminateGroup asks an isolated process and all that it started to end.
func terminateGroup(cmd *exec.Cmd) {
	_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) // it fails only if the processes are gone
}

// tether has an isolated process's group killed if this process dies, however that happens.
// A shell joins the group, and waits for the end of a pipe that only this process holds.
// Without a shell, as in a bare container, the process still sees its input end.
func tether(cmd *exec.Cmd) (untether func()) {
	watcher := Shell("trap '' TERM; read -r never; kill -s KILL 0")
	watcher.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: cmd.Process.Pid}
	lifeline, err := watcher.StdinPipe()
	if err != nil || watcher.Start() != nil {
		return func() {}
	}
	return func() {
		_ = lifeline.Close()
		_ = watcher.Wait() // it is killed with the group
	}
}
