package proc

import (
	"os"
	"os/exec"
	"strconv"
	"sync"
	"syscall"
	"time"
	"unsafe"
)

// Shell returns the command that runs a line in the system's shell.
func Shell(line string) *exec.Cmd {
	cmd := exec.Command("cmd")
	// cmd.exe does not follow the quoting rules that os/exec would apply.
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd /S /C "` + line + `"`}
	return cmd
}

// isolate makes cmd start in a process group of its own.
func isolate(cmd *exec.Cmd) {
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	cmd.SysProcAttr.CreationFlags |= syscall.CREATE_NEW_PROCESS_GROUP
}

// Detach makes cmd start without our console, out of reach of whoever closes it.
func Detach(cmd *exec.Cmd) {
	const detachedProcess = 0x8
	isolate(cmd)
	cmd.SysProcAttr.CreationFlags |= detachedProcess
}

// killGroup kills an isolated process and all that it started.
func killGroup(cmd *exec.Cmd) {
	// The tree is found by number, which is ours only until the process has been waited for.
	// Either call fails only if the processes are gone.
	_ = cmd.Process.WithHandle(func(uintptr) {
		_ = exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(cmd.Process.Pid)).Run()
	})
	_ = cmd.Process.Kill()
}

// stopReading closes the pipe, since it has no deadlines here. That can lose
// what is unread, so the wait is generous.
func stopReading(pipe *os.File) { time.AfterFunc(20*lingering, func() { _ = pipe.Close() }) }

var peekNamedPipe = sync.OnceValue(func() *syscall.LazyProc {
	return syscall.NewLazyDLL("kernel32.dll").NewProc("PeekNamedPipe")
})

// silent reports whether a pipe is open and empty.
func silent(pipe *os.File) (empty bool) {
	if raw, err := pipe.SyscallConn(); err == nil {
		_ = raw.Control(func(handle uintptr) {
			var waiting uint32
			ok, _, _ := peekNamedPipe().Call(handle, 0, 0, 0, uintptr(unsafe.Pointer(&waiting)), 0)
			empty = ok != 0 && waiting == 0
		})
	}
	return empty
}

func readRest(*capped, *os.File) {}
