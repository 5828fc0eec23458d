package cli

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/celgate/celgate/internal/audit/chain"
	"github.com/celgate/celgate/internal/audit/trail"
	"github.com/celgate/celgate/internal/text/term"
)

func logVerifyCommand() *cobra.Command {
	var head string
	cmd := &cobra.Command{
		Use:   "verify FILE...",
		Short: "Find the first edited, missing or reordered record",
		Long: `Check the chain of one decision log. Give its rotated files in any order, or - for
standard input. A FILE may be a directory: each log in it is then checked by itself.
Exit 1 at a log's first edited, missing or reordered record.

Whoever can write the log can also write a new chain, and a new note of its head. Only a
head that was kept elsewhere shows that. 'celgate doctor --json' gives the head.`,
		Example: "  celgate log verify decisions.jsonl*\n  celgate log verify --head \"$(cat kept-head)\" decisions.jsonl*",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) (err error) {
			var kept chain.Head
			if cmd.Flags().Changed("head") { // an empty one is a script's mistake, and must not pass
				if kept, err = chain.ParseHead(head); err != nil {
					return usageError{fmt.Errorf("--head: %w", err)}
				}
			}
			logs, err := trail.FileSets(paths)
			switch {
			case err != nil:
				return err
			case len(logs) == 1:
				return verifyLog(cmd, logs[0], kept)
			case kept.Seq > 0:
				return usageError{fmt.Errorf("--head is the head of one log, and these are %d logs", len(logs))}
			}
			return verifyEach(cmd, logs)
		},
	}
	cmd.Flags().StringVar(&head, "head", "", "a `SEQ:HASH` that was kept elsewhere, which the log must lead through")
	return cmd
}

// verifyEach goes on after a log that fails, so that one machine's fault does not hide another's.
func verifyEach(cmd *cobra.Command, logs []trail.FileSet) error {
	out, failed := cmd.OutOrStdout(), 0
	for _, log := range logs {
		fmt.Fprintln(out, term.Safe(log.Name))
		if err := verifyLog(cmd, log, chain.Head{}); err != nil {
			failed++
			if _, printed := errors.AsType[exitCode](err); !printed {
				fmt.Fprintln(out, term.Safe(err.Error()))
			}
		}
		fmt.Fprintln(out)
	}
	fmt.Fprintf(out, "%d of %d logs failed\n", failed, len(logs))
	if failed > 0 {
		return exitCode(1)
	}
	return nil
}

func verifyLog(cmd *cobra.Command, log trail.FileSet, kept chain.Head) error {
	report, err := log.Verify(cmd.InOrStdin(), kept)
	switch {
	case err != nil:
		return err
	case report.Fault != nil:
		fmt.Fprintln(cmd.OutOrStdout(), term.Safe(report.Fault.String()))
		return exitCode(1)
	case report.From == 0 && report.Older+report.Unplaced == 0:
		return errors.New("there is no record to verify: was the log emptied, or its copy cut short?")
	}
	printIntact(cmd.OutOrStdout(), report, kept)
	return nil
}

func printIntact(out io.Writer, r chain.Report, kept chain.Head) {
	if r.From == 0 {
		fmt.Fprintln(out, "no record has a link, so nothing was verified")
	} else {
		fmt.Fprintf(out, "intact: records %d to %d\nhead: %s\n", r.From, r.Head.Seq, r.Head)
	}
	if earlier := r.Earlier(); earlier != "" {
		fmt.Fprintf(out, "not in these files, so not verified: %s (rotated away, or deleted)\n", earlier)
	}
	if kept.Seq > 0 {
		fmt.Fprintf(out, "the head that was kept matches record %d\n", kept.Seq)
	}
	count := func(n int, what string) {
		if n > 0 {
			fmt.Fprintf(out, "%s: %d\n", what, n)
		}
	}
	count(r.Older, "records of older releases")
	count(r.Unplaced, "records written without the lock")
	count(r.HalfLines, "half lines of killed writers")
	count(r.Unvouched, "of these, lines that no later record vouches for")
}
