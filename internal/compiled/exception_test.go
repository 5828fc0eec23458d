package compiled

import (
	"testing"
	"time"

	"github.com/celgate/celgate/policy"
)

func TestExpiries(t *testing.T) {
	end := time.Date(2027, 1, 16, 0, 0, 0, 0, time.UTC)
	p := &Policy{Exceptions: []*Exception{{Exception: &policy.Exception{Expires: end}, Test: Link{Rule: &Rule{File: &File{File: &policy.File{}}}}}}}
	for before, want := range map[time.Duration]string{
		expiryNotice + time.Second: "", expiryNotice: CodeExceptionExpiring, time.Second: CodeExceptionExpiring, 0: CodeExceptionExpired,
	} {
		var got string
		for _, d := range p.Expiries(end.Add(-before)) {
			got += d.Code
		}
		if got != want {
			t.Errorf("%s before its end: got %q, want %q", before, got, want)
		}
	}
}
