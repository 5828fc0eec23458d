package machine

import (
	"runtime"

	"github.com/celgate/celgate/policy"
)

// A disk is the Source that looks at this machine.
type disk struct{}

func newDisk(_, _ string, _ *policy.Machine) *disk { return &disk{} }

// Answer implements [Source].
func (d *disk) Answer(q Question) Answer {
	switch q.Topic {
	case User:
		return unlessEmpty(userName())
	case Groups:
		return groupNames()
	case Hostname:
		return unlessEmpty(hostname())
	case OS:
		return Answer{runtime.GOOS}
	}
	return nil
}
