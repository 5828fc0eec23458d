package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/celgate/celgate/actions"
	"github.com/celgate/celgate/compile"
	"github.com/celgate/celgate/eval"
	"github.com/celgate/celgate/internal/author/lint"
	"github.com/celgate/celgate/internal/gate"
	"github.com/celgate/celgate/internal/text/term"
	"github.com/celgate/celgate/policy"
)

type checkFlags struct {
	policyFlags
	format string
	strict bool
}

var checkFormats = []string{"text", "json", "sarif"}

func checkCommand() *cobra.Command {
	var f checkFlags
	cmd := &cobra.Command{
		Use:   "check [PATH...]",
		Short: "Compile and lint a policy, and try its examples",
		Long: `Compile a policy, look for hooks that cannot do what they seem to, and try each
hook on its examples. No external action runs. The paths make up one policy; without
any, check the layers that apply in this directory.

Exit 1 on errors, and with --strict on warnings too.`,
		Example: `  celgate check guard.yaml
  celgate check --strict --format sarif policies > celgate.sarif`,
		RunE: f.check,
	}
	f.register(cmd)
	cmd.Flags().BoolVar(&f.strict, "strict", false, "exit 1 on warnings too")
	cmd.Flags().StringVar(&f.format, "format", "text", "text, json or sarif")
	return cmd
}

func (f *checkFlags) check(cmd *cobra.Command, paths []string) (err error) {
	if !slices.Contains(checkFormats, f.format) {
		return usageError{fmt.Errorf("--format must be one of %s", strings.Join(checkFormats, ", "))}
	}
	f.sources = append(f.sources, paths...)
	report := lint.NewReport(f.findings())
	switch out := cmd.OutOrStdout(); f.format {
	case "json":
		err = printJSON(out, report)
	case "sarif":
		err = printJSON(out, report.SARIF(buildVersion()))
	default:
		report.Print(out, term.NewStyle(out))
	}
	if err == nil && (report.Errors > 0 || f.strict && report.Warnings > 0) {
		return exitCode(1)
	}
	return err
}

// findings starts an engine too, since that refuses an action which could never be called.
func (f *checkFlags) findings() []lint.Finding {
	p := f.load()
	set, err := compile.Policy(p)
	if err != nil {
		return lint.Faults(err)
	}
	// Named files may be an embedder's. The layers are enforced by this program, which has no callbacks.
	var opts []eval.Option
	if len(f.sources) > 0 {
		opts = assumeCallbacks(p)
	}
	e, err := gate.NewEngine(set, opts...)
	if err != nil {
		return append(lint.Faults(err), lint.Check(set, set.Warnings())...)
	}
	findings := lint.Check(set, e.Warnings())
	if err := e.Close(); err != nil {
		findings = append(findings, lint.Faults(err)...)
	}
	return findings
}

// assumeCallbacks stands in for the Go program that registers a policy's callbacks.
func assumeCallbacks(p *policy.Policy) (opts []eval.Option) {
	for _, file := range p.Files {
		for _, hook := range file.Hooks {
			if hook.Callback != "" {
				opts = append(opts, eval.WithCallback(hook.Callback, func(context.Context, policy.Event) (actions.Answer, error) {
					return actions.Answer{}, errors.ErrUnsupported
				}))
			}
		}
	}
	return opts
}
