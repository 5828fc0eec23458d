// Package compile turns a policy into type-checked CEL programs, ordered into
// one chain for each event and indexed.
//
// Call [Policy] once, and pass its result to eval.New. All parsing and
// compiling happens then, regexes included; none is left for an event to pay for.
package compile

import (
	"cmp"
	"errors"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/celgate/celgate/internal/celenv"
	"github.com/celgate/celgate/internal/compiled"
	"github.com/celgate/celgate/internal/compiled/index"
	"github.com/celgate/celgate/internal/precomputed"
	"github.com/celgate/celgate/policy"
)

// A Set is a compiled policy. It never changes, and any number of engines may share it.
type Set compiled.Sealed

// Warnings returns what loading and compiling found suspicious but not wrong,
// such as a filter that is always false.
func (s *Set) Warnings() policy.Diagnostics {
	return slices.Clone(s.open().Warnings)
}

// Digest identifies the policy by its content, as the decision log does.
// Comments, layout and the names of its files do not count.
func (s *Set) Digest() string { return s.open().Digest() }

// open takes a nil or zero set for an empty one.
func (s *Set) open() *compiled.Policy { return cmp.Or(compiled.Open(s), &compiled.Policy{}) }

// Policy compiles p, which must not be changed afterwards. If p has faults, the
// error is a [policy.Diagnostics] that lists them all.
func Policy(p *policy.Policy) (*Set, error) { return compile(p, false) }

// Lazy is [Policy] for a process that decides one event and ends. The expressions of the built-in
// packs and of the system's bundle were checked ahead of time, so Lazy builds the program for each
// only when an event needs it. Faults, warnings and decisions are the same as with Policy.
func Lazy(p *policy.Policy) (*Set, error) { return compile(p, true) }

func compile(p *policy.Policy, lazy bool) (*Set, error) {
	if p == nil {
		return nil, errors.New("compile: the policy is nil")
	}
	var tables []precomputed.Table
	newIndex := index.Build
	if lazy {
		tables, newIndex = tablesFor(p), index.Defer
	}
	c, err := newCompiler(p, tables)
	if err != nil {
		return nil, err
	}
	c.declare(p.Files)
	needs := c.compileRules()
	c.compileExceptions()
	for _, file := range p.Files {
		c.checkLog(file.Log.Filter, place{origin: file.Origin, file: file.Name, owner: "log"})
	}
	if len(c.faults) > 0 {
		return nil, sorted(c.faults)
	}
	c.out.Chains = c.link(needs, newIndex)
	c.out.Source, c.out.Fields, c.out.Warnings = p, c.fields.list, sorted(c.warnings)
	return (*Set)(compiled.Seal(new(c.out))), nil
}

type compiler struct {
	findings
	partial  bool // the loader has left out hooks that have faults
	out      compiled.Policy
	plain    *celenv.Unit    // for matchers, which belong to no file
	declared map[string]bool // custom events
	fields   fieldTable

	tables          []precomputed.Table                // to restore from
	unitKeys        map[*compiled.File]precomputed.Key // of the files whose variables have a record
	restoredRecalls map[*compiled.File][]string        // the marks that restored variables read

	mu       sync.Mutex
	matchers map[string]func() *matcher
	records  precomputed.Records // to save to, or nil
}

func newCompiler(p *policy.Policy, tables []precomputed.Table) (*compiler, error) {
	plain, err := celenv.NewUnit(&celenv.View{}, nil, nil)
	return &compiler{
		findings: findings{faults: slices.Clone(p.Faults), warnings: slices.Clone(p.Warnings)},
		partial:  len(p.Faults) > 0,
		plain:    plain,
		declared: map[string]bool{},
		matchers: map[string]func() *matcher{},

		tables:          tables,
		unitKeys:        map[*compiled.File]precomputed.Key{},
		restoredRecalls: map[*compiled.File][]string{},
	}, err
}

// compileRules compiles the hooks on all cores, and returns what each needs of an event.
func (c *compiler) compileRules() []index.Needs {
	rules := c.out.Rules
	needs, found := make([]index.Needs, len(rules)), make([]findings, len(rules))
	var next atomic.Int64
	work := func(checkedSource func()) {
		for i := next.Add(1) - 1; i < int64(len(rules)); i = next.Add(1) - 1 {
			h := hookCompiler{compiler: c, Rule: rules[i], findings: &found[i]}
			if needs[i] = h.compile(); h.checkedSource {
				checkedSource()
			}
		}
	}
	// A goroutine is worth starting for about this many hooks, and not for restored ones.
	const share = 8
	var workers sync.WaitGroup
	work(sync.OnceFunc(func() {
		for range min(runtime.GOMAXPROCS(0), len(rules)/share) - 1 {
			workers.Go(func() { work(func() {}) })
		}
	}))
	workers.Wait()
	for _, f := range found {
		c.faults, c.warnings = append(c.faults, f.faults...), append(c.warnings, f.warnings...)
	}
	return needs
}

// findings collects diagnostics.
type findings struct{ faults, warnings policy.Diagnostics }

func (f *findings) count() int { return len(f.faults) + len(f.warnings) }

// A place is where a diagnostic points.
type place struct {
	origin policy.Origin
	file   string
	owner  string // what to call it if there is no line to point at
}

func (p place) field(path ...string) place {
	p.origin = p.origin.Field(path...)
	return p
}

func (p place) describe(f celenv.Fault) policy.Diagnostic {
	d := p.origin.Diagnostic(f.Offset)
	d.Message, d.Hint = f.Message, f.Hint
	if d.Line == 0 {
		d.File, d.Message = p.file, p.owner+": "+f.Message
	}
	return d
}

func (f *findings) fault(at place, message, hint string) {
	f.faultsIn(at, celenv.Fault{Offset: -1, Message: message, Hint: hint})
}

func (f *findings) faultsIn(at place, faults ...celenv.Fault) {
	for _, fault := range faults {
		f.faults = append(f.faults, at.describe(fault))
	}
}

func (f *findings) warn(code string, at place, message, hint string) {
	d := at.describe(celenv.Fault{Offset: -1, Message: message, Hint: hint})
	d.Code = code
	f.warnings = append(f.warnings, d)
}

// sorted orders diagnostics by position, and drops the repeats that come from
// an anchor or a file used twice.
func sorted(ds policy.Diagnostics) policy.Diagnostics {
	slices.SortStableFunc(ds, func(a, b policy.Diagnostic) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Col, b.Col))
	})
	return slices.Compact(ds)
}
