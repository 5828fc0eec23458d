package gate

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/celgate/celgate/compile"
	"github.com/celgate/celgate/eval"
	"github.com/celgate/celgate/internal/audit"
	"github.com/celgate/celgate/internal/compiled"
	"github.com/celgate/celgate/internal/events"
	"github.com/celgate/celgate/internal/gate/approval"
	"github.com/celgate/celgate/internal/gate/layers"
	"github.com/celgate/celgate/policy"
)

// A loadedPolicy is what came of loading the policy once: an engine, or why there is none.
type loadedPolicy struct {
	engine  *Engine
	faults  error
	refusal *Refusal // for every call, because of the faults

	logs      *audit.Logs      // for refusals; the engine writes its own decisions
	approvals *approval.Store  // the gate's
	notice    string           // what the person should know of the policy, or empty
	external  []*compiled.Rule // the enabled hooks that take time
	users     sync.WaitGroup   // the decisions in progress
}

// A compiler is [compile.Policy] or [compile.Lazy].
type compiler func(*policy.Policy) (*compile.Set, error)

// open readies p, which the source gave for a project. If only an untrusted
// project keeps it from loading, the other layers still run.
func (g *Gate) open(p *policy.Policy, project string, compile compiler) *loadedPolicy {
	loaded := &loadedPolicy{approvals: g.approvals}
	if loaded.faults = loaded.start(g.config, p, compile); loaded.faults != nil && len(g.config.Source.Paths) == 0 {
		others, isolated := g.config.Source.Places.Stack(project).LoadWithoutUntrusted(loaded.faults)
		if isolated && loaded.start(g.config, others, compile) == nil {
			p, loaded.faults = others, nil
		}
	}
	digest := func() string { return "" }
	if loaded.faults != nil {
		loaded.refusal = NewRefusal(BrokenPolicy, "the policy does not load: %w", loaded.faults)
	} else {
		digest, loaded.notice = loaded.engine.Set.Digest, layers.Notice(p)
	}
	loaded.logs = audit.OpenAll(p, []string{g.config.Log}, digest)
	return loaded
}

func (l *loadedPolicy) start(config Config, p *policy.Policy, compile compiler) error {
	set, err := compile(p)
	if err != nil {
		return err
	}
	l.external = slices.DeleteFunc(slices.Clone(compiled.Open(set).Rules), func(r *compiled.Rule) bool {
		return !r.Action.External() || r.Hook.Disabled
	})
	opts := append(slices.Clone(config.EngineOptions), eval.WithLog(config.Log), eval.WithStore(timelyStore{config.Store}),
		eval.WithTracerProvider(config.Telemetry.TracerProvider()))
	l.engine, err = NewEngine(set, append(opts, eval.WithReview(l.review))...)
	return err
}

func (l *loadedPolicy) release() { l.users.Done() }

// close waits for the decisions in progress, and then leaves no process behind.
func (l *loadedPolicy) close() error {
	l.users.Wait()
	if l.engine == nil {
		return l.logs.Close()
	}
	return errors.Join(l.engine.Close(), l.logs.Close())
}

func (l *loadedPolicy) hasExternalHooks(event string) bool {
	same := func(name string) bool { return events.Canonical(name) == events.Canonical(event) }
	return slices.ContainsFunc(l.external, func(r *compiled.Rule) bool { return slices.ContainsFunc(r.Hook.Events, same) })
}

func (l *loadedPolicy) usesMemory(event string) bool {
	chain := compiled.Open(l.engine.Set).Chains[event]
	return chain != nil && chain.Scopes != nil
}

// review suits [eval.WithReview], so that the log has the gate's part in a decision too.
func (l *loadedPolicy) review(ctx context.Context, event policy.Event, result *eval.Result) {
	if attemptOf(ctx).overdue.Load() {
		result.Errors = append(result.Errors, eval.Failure{Kind: eval.FailureEngine, Error: "this decision came too late, and was not used"})
	}
	if guard, found := l.timedOutGuard(event, result); found && result.Decision != policy.Deny {
		result.Decision, result.Hook, result.Source = policy.Deny, guard.Hook, guard.Source
		result.Reason = fmt.Sprintf("hook %q did not get to answer: %s", guard.Hook, guard.Error)
		result.Payload, result.Delta, result.Asks = event.Payload, nil, nil
		attemptOf(ctx).guardTimedOut = true
	}
	l.seekApproval(ctx, event, result)
	l.seekConsent(ctx, event, result)
}

// timedOutGuard finds another system's guard that the gate's own timeout kept from
// answering. It fails open by that system's rule, but there it would have had its say.
func (l *loadedPolicy) timedOutGuard(event policy.Event, result *eval.Result) (guard eval.Step, found bool) {
	i := slices.IndexFunc(result.Steps, func(step eval.Step) bool {
		return step.ErrorKind == eval.FailureInterrupted && step.Decision != policy.Deny && l.isForeignGuard(step)
	})
	if i < 0 {
		return guard, false
	}
	traits, builtin := events.Lookup(event.Name)
	return result.Steps[i], builtin && traits.Gate
}

func (l *loadedPolicy) isForeignGuard(step eval.Step) bool {
	return slices.ContainsFunc(l.external, func(r *compiled.Rule) bool {
		canRefuse := r.Hook.Protocol != policy.ProtocolZeph
		return r.Hook.Name == step.Hook && r.File.Name == step.Source && r.Hook.Lenient && canRefuse
	})
}
