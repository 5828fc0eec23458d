package proc

import (
	"os/exec"
	"unsafe"

	"golang.org/x/sys/windows"
)

// terminateGroup does nothing, since Windows has no signal that asks a process to end.
func terminateGroup(*exec.Cmd) {}

// tether has a process and all that it starts killed if this process dies, however that happens.
// They are in a job whose only handle this process holds. If that fails, the process still sees its input end.
func tether(cmd *exec.Cmd) (untether func()) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return func() {}
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, _ = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation, uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	_ = cmd.Process.WithHandle(func(process uintptr) { _ = windows.AssignProcessToJobObject(job, windows.Handle(process)) })
	return func() { _ = windows.CloseHandle(job) }
}
