package cli

import (
	"errors"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/celgate/celgate/compile"
	"github.com/celgate/celgate/internal/author/replay"
	"github.com/celgate/celgate/internal/encoding/jsonlines"
)

type replayFlags struct {
	policy, against          policyFlags
	json, html, failOnChange bool
	show                     uint
}

func replayCommand() *cobra.Command {
	var f replayFlags
	cmd := &cobra.Command{
		Use:   "replay FILE...",
		Short: "Try a policy on past events, and report what it would change",
		Long: `Read decision logs, event lines and Claude Code transcripts, and report
each changed decision, the hits of each hook, and the hooks that never fired.
A FILE may be a directory of *.jsonl files, or - for standard input.

Without --against, a log record is compared with its recorded decision, and any
other event with "continue". No external action runs, and no log is written.`,
		Example: `  celgate replay --policy new.yaml ~/.claude/projects
  celgate replay --policy new.yaml --against old.yaml --fail-on-change events.jsonl
  celgate replay --policy new.yaml --html decisions.jsonl > report.html`,
		Args: cobra.MinimumNArgs(1),
		RunE: f.run,
	}
	f.policy.register(cmd)
	flags := cmd.Flags()
	flags.StringArrayVar(&f.against.sources, "against", nil, "policy to compare with; repeatable")
	flags.BoolVar(&f.failOnChange, "fail-on-change", false, "exit 1 if any decision changed")
	flags.BoolVar(&f.json, "json", false, "print the report as JSON, with every change")
	flags.BoolVar(&f.html, "html", false, "print the report as one self-contained page")
	flags.UintVar(&f.show, "show", 10, "list `n` events of each group of changes; 0 lists all")
	cmd.MarkFlagsMutuallyExclusive("json", "html")
	return cmd
}

func (f *replayFlags) run(cmd *cobra.Command, paths []string) (err error) {
	if err := refusePageAsInput(f.html, paths); err != nil {
		return err
	}
	opts := replay.Options{Paths: paths, Stdin: cmd.InOrStdin()}
	if opts.Policy, err = compileWithWarnings(cmd, &f.policy); err != nil {
		return err
	}
	if len(f.against.sources) > 0 {
		if opts.Against, err = compileWithWarnings(cmd, &f.against); err != nil {
			return err
		}
	}
	draw, wipe := jsonlines.ProgressBar(cmd.ErrOrStderr())
	opts.Progress = draw
	report, err := replay.Run(cmd.Context(), opts)
	wipe()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, report.Close()) }()

	switch out := cmd.OutOrStdout(); {
	case f.json:
		err = report.WriteJSON(out)
	case f.html:
		err = report.WriteHTML(out, int(f.show))
	default:
		err = report.WriteText(out, int(f.show))
	}
	switch {
	case err != nil:
		return err
	case report.Judged == 0:
		return errors.New("no event could be judged\n\thint: the input is one JSON object a line: log records, events or a Claude Code transcript")
	case f.failOnChange && report.Changed > 0:
		return fmt.Errorf("%d of %d decisions changed", report.Changed, report.Judged)
	}
	return nil
}

func compileWithWarnings(cmd *cobra.Command, f *policyFlags) (*compile.Set, error) {
	set, err := compile.Policy(f.load())
	if err != nil {
		return nil, err
	}
	printWarnings(cmd.ErrOrStderr(), set.Warnings())
	return set, nil
}

// refusePageAsInput catches a file name that was meant as the value of --html.
func refusePageAsInput(html bool, paths []string) error {
	for _, path := range paths {
		if html && filepath.Ext(path) == ".html" {
			return usageError{fmt.Errorf("--html prints the page, so redirect it: > %s", path)}
		}
	}
	return nil
}
