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
	digest        string
	layers        []compiled.Version
}

// originOf names no layers for a policy that has no digest, as it is not in force.
func originOf(p *policy.Policy, digest func() string) (o origin) {
	// Each of the two encodes the whole policy, while a hook's answer waits.
	layers := make(chan []compiled.Version, 1)
	go func() { layers <- compiled.Versions(p) }()
	o.machine, _ = os.Hostname() // without one, the record names none
	if current, err := user.Current(); err == nil {
		o.user = current.Username
	} else if id := os.Getuid(); id >= 0 {
		o.user = strconv.Itoa(id)
	}
	if o.digest = digest(); o.digest != "" {
		o.layers = <-layers
	}
	return o
}
