package gate

import (
	"sync"
	"time"

	"github.com/celgate/celgate/compile"
	"github.com/celgate/celgate/eval"
	"github.com/celgate/celgate/internal/gate/approval"
	"github.com/celgate/celgate/policy"
)

// A Running is a gate for a process that lives on. Each decision is made by
// exactly one policy, which stays open until the last of its decisions is done.
type Running struct {
	*Gate
	project  string // whose layers apply
	retiring sync.WaitGroup
	tried    reading // the last that was put in force or failed; only Watch uses it

	mu      sync.RWMutex
	current *loadedPolicy
	status  Status
}

// A Status describes the policy in force.
type Status struct {
	Digest string
	Since  time.Time

	// Failure is why the last load failed, or nil.
	Failure error

	Reloads, FailedReloads int64
}

// Start loads the policy, which must have no faults. If it is the layers, those
// of the directory project apply to every call. The caller must close the gate.
func Start(config Config, project string) (*Running, error) {
	r := start(newGate(config), project)
	if r.current.faults != nil {
		return nil, r.current.faults
	}
	return r, nil
}

// StartForUser is [Start] for a process that a person's own client runs. Its asks can wait for
// `celgate approve`. Nobody would see it fail to start, so it refuses every call until the policy loads.
func StartForUser(config Config, project string) *Running {
	g := newGate(config)
	g.approvals = approval.NewStore(config.Source.Places.State.ApprovalsDir())
	return start(g, project)
}

func start(g *Gate, project string) *Running {
	if g.config.Store == nil {
		g.config.Store = eval.NewStore() // the gate's, so that marks outlast a reload
	}
	r := &Running{Gate: g, project: project}
	r.policies, r.withheld = r, &withheldInMemory{}
	r.tried = r.read()
	r.current = r.open(r.tried.policy, project, compile.Policy)
	if r.status.Failure = r.current.faults; r.status.Failure == nil {
		r.status = Status{Digest: r.current.engine.Set.Digest(), Since: time.Now().UTC()}
	}
	return r
}

func (r *Running) acquire(string) *loadedPolicy {
	r.mu.RLock()
	defer r.mu.RUnlock()
	r.current.users.Add(1)
	return r.current
}

// Status describes the policy in force.
func (r *Running) Status() Status {
	r.mu.RLock()
	defer r.mu.RUnlock()
	return r.status
}

// Warnings returns those of the policy in force.
func (r *Running) Warnings() policy.Diagnostics {
	r.mu.RLock()
	defer r.mu.RUnlock()
	if r.current.faults != nil {
		return nil
	}
	return r.current.engine.Warnings()
}

// HasHooks reports whether the policy in force has a hook for an event.
func (r *Running) HasHooks(event string) bool {
	r.mu.RLock()
	defer r.mu.RUnlock()
	return r.current.faults == nil && r.current.engine.Has(event)
}

// Close waits for background hooks, and leaves no process behind. It must not be called while Watch runs.
func (r *Running) Close() error {
	defer r.retiring.Wait()
	return r.current.close()
}
