package cli

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/celgate/celgate/actions/mcp"
	"github.com/celgate/celgate/compile"
	"github.com/celgate/celgate/eval"
	"github.com/celgate/celgate/internal/gate/layers"
	"github.com/celgate/celgate/policy"
)

// policyFlags are the flags of every command that reads a policy.
type policyFlags struct {
	sources []string
	log     string
}

func (f *policyFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringArrayVarP(&f.sources, "policy", "p", nil,
		"policy file, directory or builtin/NAME; repeatable (default: the system, user and project layers)")
}

func (f *policyFlags) registerLog(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.log, "log", "", "append every decision to this `file`")
}

// load reads exactly the sources given, or else the layers of a project.
// An empty project is the working directory. Next to faults it may return
// what it could read, so that compiling can add its own.
func (f *policyFlags) load(project string) (*policy.Policy, error) {
	if len(f.sources) > 0 {
		return policy.Load(f.sources...)
	}
	return loadLayers(project)
}

func loadLayers(project string) (*policy.Policy, error) {
	stack, err := layers.Find(project)
	if err != nil {
		return nil, err
	}
	return stack.Load()
}

// compileLoaded compiles the result of a load, reporting the faults of both together.
func compileLoaded(p *policy.Policy, err error) (*compile.Set, error) {
	return compileWith(compile.Policy, p, err)
}

func compileWith(compiler func(*policy.Policy) (*compile.Set, error), p *policy.Policy, err error) (*compile.Set, error) {
	if err != nil && (p == nil || len(p.Faults) == 0) {
		return nil, err
	}
	return compiler(p)
}

// An engine is an [eval.Engine] with the MCP client that it calls.
type engine struct {
	*eval.Engine
	policy *policy.Policy
	set    *compile.Set
	mcp    *mcp.Client
}

// open loads the policy and starts an engine on it.
func (f *policyFlags) open(project string, opts ...eval.Option) (*engine, error) {
	p, err := f.load(project)
	set, err := compileLoaded(p, err)
	if err != nil {
		return nil, err
	}
	return newEngine(p, set, append(opts, eval.WithLog(f.log))...)
}

func newEngine(p *policy.Policy, set *compile.Set, opts ...eval.Option) (*engine, error) {
	client, err := mcp.New(p)
	if err != nil {
		return nil, err
	}
	e := &engine{policy: p, set: set, mcp: client}
	if e.Engine, err = eval.New(set, append(opts, eval.WithMCP(e.mcp))...); err != nil {
		return nil, err
	}
	return e, nil
}

// Close waits for background hooks, and leaves no process behind.
func (e *engine) Close() error { return errors.Join(e.Engine.Close(), e.mcp.Close()) }

func printWarnings(w io.Writer, warnings policy.Diagnostics) {
	for _, d := range warnings {
		d.Message = "warning: " + d.Message
		fmt.Fprintln(w, d.Error())
	}
}
