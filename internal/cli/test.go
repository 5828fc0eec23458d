package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"

	"github.com/spf13/cobra"

	"github.com/celgate/celgate/actions"
	"github.com/celgate/celgate/actions/mcp"
	"github.com/celgate/celgate/compile"
	"github.com/celgate/celgate/internal/author/suite"
	"github.com/celgate/celgate/internal/gate/layers"
	"github.com/celgate/celgate/internal/text/term"
	"github.com/celgate/celgate/policy"
)

var errNoTests = errors.New("no tests found\n\thint: give a hook examples, or write a *_test.yaml suite")

type testFlags struct {
	policy      []string
	run, junit  string
	cover, live bool
	verbose     bool
	minCover    float64
}

func testCommand() *cobra.Command {
	var f testFlags
	cmd := &cobra.Command{
		Use:   "test [PATH...]",
		Short: "Run a policy's examples and test suites",
		Long: `Run hooks' examples and suites (*_test.yaml, .toml or .json). A path is a suite, a
policy file, a built-in pack or a directory. Without one, test the nearest .celgate,
or else this directory.

Exit 1 if a test fails, if none is found, or if coverage is below --min-cover.`,
		Example: `  celgate test
  celgate test policies --min-cover 90 --junit report.xml`,
		RunE: f.runTests,
	}
	flags := cmd.Flags()
	flags.StringArrayVarP(&f.policy, "policy", "p", nil, "test this policy in place of the one that each suite names; repeatable")
	flags.StringVar(&f.run, "run", "", "run only the tests whose name matches this `regex`")
	flags.StringVar(&f.junit, "junit", "", "also write the results to this `file` as JUnit XML")
	flags.BoolVar(&f.cover, "cover", false, "list hooks that never matched and clauses not seen both true and false")
	flags.Float64Var(&f.minCover, "min-cover", 0, "fail if coverage is below this `percent`; implies --cover")
	flags.BoolVar(&f.live, "run-external", false, "really run the external hooks that a test gives no answer for")
	flags.BoolVarP(&f.verbose, "verbose", "v", false, "also list the tests that pass")
	return cmd
}

func (f *testFlags) runTests(cmd *cobra.Command, paths []string) (err error) {
	filter, err := regexp.Compile(f.run)
	if err != nil {
		return usageError{fmt.Errorf("--run: %w", err)}
	}
	if !(0 <= f.minCover && f.minCover <= 100) {
		return usageError{errors.New("--min-cover must be from 0 to 100")}
	}
	if len(paths) == 0 {
		paths = []string{"."}
		if dir, found := layers.Nearest(workingDir()); found {
			paths = []string{dir}
		}
	}

	var clients []*mcp.Client
	runner := suite.Runner{Policy: f.policy, Filter: filter, Live: f.live}
	runner.Open = func(sources []string) (*compile.Set, actions.MCPCaller, error) {
		p, _ := policy.Load(sources...) // compiling reports its faults too
		set, err := compile.Policy(p)
		if err != nil {
			return nil, nil, err
		}
		client, err := mcp.New(p)
		if err != nil {
			return nil, nil, err
		}
		clients = append(clients, client)
		return set, client, nil
	}
	ctx := cmd.Context()
	if f.live {
		var stop context.CancelFunc
		ctx, stop = interruptible(ctx)
		defer stop()
	}
	runner.Run(ctx, paths)
	for _, client := range clients {
		err = errors.Join(err, client.Close())
	}
	if f.junit != "" {
		err = errors.Join(err, writeJUnit(f.junit, runner.Outcomes))
	}
	passed := f.report(cmd.OutOrStdout(), &runner)
	switch {
	case err != nil:
		return err
	case len(runner.Outcomes) == 0:
		return errNoTests
	case !passed:
		return exitCode(1)
	}
	return nil
}

func (f *testFlags) report(w io.Writer, runner *suite.Runner) (passed bool) {
	style, failed := term.NewStyle(w), 0
	for _, o := range runner.Outcomes {
		if o.Failed() {
			failed++
		}
		if o.Failed() || f.verbose {
			o.Print(w, style)
		}
	}
	cover := runner.Coverage.Summary()
	if f.cover || f.minCover > 0 {
		for _, gap := range cover.Gaps {
			fmt.Fprintln(w, gap.Error())
		}
		fmt.Fprintf(w, "coverage: %.1f%% (%d of %d hooks matched, %d of %d clauses seen both true and false)\n",
			cover.Percent(), cover.HooksMatched, cover.Hooks, cover.ClausesBoth, cover.Clauses)
	}
	enough := cover.Percent() >= f.minCover
	if !enough {
		fmt.Fprintf(w, "%s  coverage is below %g%%\n", style.Red("FAIL"), f.minCover)
	}
	fmt.Fprintf(w, "%d passed, %d failed\n", len(runner.Outcomes)-failed, failed)
	return failed == 0 && enough
}

func writeJUnit(path string, outcomes []suite.Outcome) error {
	data, err := suite.JUnit(outcomes)
	if err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o644)
}
