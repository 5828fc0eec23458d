package audit

import (
	"os"
	"os/user"
	"strconv"

	"github.com/celgate/celgate/internal/compiled"
	"github.com/celgate/celgate/policy"
)

// An origin is what all of one policy's records say alike: who decided, where, and by what.
type origin struct {
	user, machine string
	layers        []compiled.Version
}

// originOf names no layers for a policy that is not in force.
func originOf(p *policy.Policy, inForce bool) (o origin) {
	o.machine, _ = os.Hostname() // without one, the record names none
	if current, err := user.Current(); err == nil {
		o.user = current.Username
	} else if id := os.Getuid(); id >= 0 {
		o.user = strconv.Itoa(id)
	}
	if inForce {
		o.layers = compiled.Versions(p)
	}
	return o
}
