package gate

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/celgate/celgate/compile"
	"github.com/celgate/celgate/eval"
	"github.com/celgate/celgate/internal/audit"
	"github.com/celgate/celgate/internal/compiled"
	"github.com/celgate/celgate/internal/encoding/eventjson"
	"github.com/celgate/celgate/internal/encoding/jsonval"
	"github.com/celgate/celgate/internal/gate/approval"
	"github.com/celgate/celgate/internal/gate/detached"
	"github.com/celgate/celgate/internal/host"
	"github.com/celgate/celgate/internal/memory/boltstore"
	"github.com/celgate/celgate/internal/stack"
	"github.com/celgate/celgate/policy"
)

// A Process is what a [OneCall] may ask of the process that it lives in.
type Process struct {
	// BeforeExternal readies the process to run external hooks for a project.
	// It may return a context that ends sooner.
	BeforeExternal func(ctx context.Context, project string) context.Context

	// Background returns a command that calls [detached.Run].
	Background func() (*exec.Cmd, error)
}

// A OneCall is a gate that answers a single call. It loads the policy of that
// call's project, and compiles only what the call can match.
type OneCall struct {
	gate    *Gate
	process Process
	later   detached.Queue

	loaded   atomic.Pointer[loadedPolicy]
	loading  atomic.Bool // loading has begun
	gaveUp   atomic.Bool // the decision is stuck, and nothing may wait for it
	answered *host.Call
}

// NewOneCall returns a gate that has not read anything yet. The caller must close it.
func NewOneCall(config Config, process Process) *OneCall {
	o := &OneCall{process: process}
	config.EngineOptions = append(slices.Clone(config.EngineOptions), eval.WithBackgroundRunner(o.later.Add))
	if config.Store == nil {
		config.Store = boltstore.New(config.Source.Places.State.MemoryFile())
	}
	o.gate = newGate(config)
	o.gate.policies, o.gate.withheld, o.gate.beforeExternal = o, config.Source.Places.State, process.BeforeExternal
	o.gate.approvals = approval.NewStore(config.Source.Places.State.ApprovalsDir())
	return o
}

func (o *OneCall) acquire(project string) *loadedPolicy {
	loaded := o.loaded.Load()
	switch {
	case loaded != nil:
	case o.loading.Swap(true) && o.gaveUp.Load(): // loading is what is stuck
		loaded = o.unloaded(o.gate.overdue())
	default:
		loaded = o.load(project)
		o.loaded.Store(loaded)
	}
	loaded.users.Add(1)
	return loaded
}

// load turns a panic into a refusal. Recording that refusal needs the policy too, and must not panic again.
func (o *OneCall) load(project string) (loaded *loadedPolicy) {
	defer func() {
		if r := recover(); r != nil {
			loaded = o.unloaded(NewRefusal(Internal, "internal error: %v", r))
		}
	}()
	if !filepath.IsAbs(project) {
		project = filepath.Join(o.gate.config.Project, project)
	}
	p, _ := o.gate.config.Source.Load(project)
	return o.gate.open(p, project, compile.Lazy)
}

// unloaded stands for a policy that was not read, so only the flag's log is known.
func (o *OneCall) unloaded(why *Refusal) *loadedPolicy {
	unread := &policy.Policy{Faults: policy.Diagnostics{{Message: why.Cause.Error()}}}
	return &loadedPolicy{logs: audit.OpenAll(unread, []string{o.gate.config.Log}, func() string { return "" }), refusal: why}
}

// Answer reads a call from input and answers it. If misuse is not nil, the call
// is refused for that reason. A hook that outlasts its host's timeout lets the
// call through, so Answer returns in time whatever it is waiting for.
func (o *OneCall) Answer(ctx context.Context, from *host.Host, options host.Options, input io.Reader, misuse error) host.Reply {
	g := o.gate
	timed, cancel := context.WithTimeoutCause(ctx, g.config.Timeout, g.timedOut)
	defer cancel()

	var arrived syncBuffer
	var call atomic.Pointer[host.Call]
	decided := make(chan host.Reply, 1)
	decide := func(ctx context.Context) (deliver func()) {
		stack.Reserve()
		_, err := io.Copy(&arrived, io.LimitReader(eventjson.Text(input), jsonval.MaxBytes+1))
		call.Store(from.Read(arrived.bytes(), options))
		var reply host.Reply
		if err := cmp.Or(misuse, err); err != nil {
			reply = g.Refuse(ctx, call.Load(), &Refusal{Kind: BadRequest, Cause: err})
		} else {
			reply, _ = g.answer(ctx, call.Load())
		}
		return func() {
			o.answered = call.Load()
			decided <- reply
		}
	}
	go g.inTime(timed, decide, func(why *Refusal) {
		o.gaveUp.Store(true)
		stuck := call.Load()
		if stuck == nil {
			stuck = from.ReadStart(arrived.bytes(), options)
		}
		if misuse != nil {
			why = &Refusal{Kind: BadRequest, Cause: misuse}
		}
		decided <- g.refuseOverdue(ctx, stuck, why)
	})
	return <-decided
}

// Close does what can wait until the answer is out: it notes that the host has
// called, starts the async hooks, and ends the processes of the others.
func (o *OneCall) Close() error {
	if o.answered == nil {
		return nil
	}
	if session := o.answered.Event.SessionID; session != "" && session != ProbeSession {
		_ = o.gate.config.Source.Places.State.NoteFired(o.answered.Host.Name) // only doctor would miss it
	}
	loaded := o.loaded.Load()
	if loaded == nil {
		return nil
	}
	return errors.Join(o.startBackground(loaded), loaded.close())
}

func (o *OneCall) startBackground(loaded *loadedPolicy) error {
	if o.later.Empty() {
		return nil
	}
	cmd, err := o.process.Background()
	if err == nil {
		err = o.later.Start(cmd, compiled.Open(loaded.engine.Set).Source)
	}
	if err != nil {
		return fmt.Errorf("background hooks were not run: %w", err)
	}
	return nil
}

// A syncBuffer lets one goroutine see what another has read so far.
type syncBuffer struct {
	mu     sync.Mutex
	buffer bytes.Buffer
}

func (b *syncBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buffer.Write(p)
}

// bytes stays valid, since later writes only append.
func (b *syncBuffer) bytes() []byte {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buffer.Bytes()
}
