package cli

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/celgate/celgate/internal/audit/chain"
	"github.com/celgate/celgate/internal/text/term"
)

func logVerifyCommand() *cobra.Command {
	var head string
	cmd := &cobra.Command{
		Use:   "verify FILE...",
		Short: "Find the first edited, missing or reordered record",
		Long: `Check the chain of one decision log. Give its rotated files in any order, or - for
standard input. Exit 1 at the first edited, missing or reordered record.

Whoever can write the log can also cut off its end, or write a new chain. Only a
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
			report, err := verifyLog(paths, cmd.InOrStdin(), kept)
			if err != nil {
				return err
			}
			if report.Fault != nil {
				fmt.Fprintln(cmd.OutOrStdout(), term.Safe(report.Fault.String()))
				return exitCode(1)
			}
			if report.From == 0 && report.Older+report.Unplaced == 0 {
				return errors.New("there is no record to verify: was the log emptied, or its copy cut short?")
			}
			printIntact(cmd.OutOrStdout(), report, kept)
			return nil
		},
	}
	cmd.Flags().StringVar(&head, "head", "", "a `SEQ:HASH` that was kept elsewhere, which the log must lead through")
	return cmd
}

// verifyLog opens all the files before it reads any, so that the log may rotate meanwhile.
func verifyLog(paths []string, stdin io.Reader, kept chain.Head) (_ chain.Report, err error) {
	var files []chain.File
	var seen []fs.FileInfo
	for _, path := range paths {
		if path == "-" {
			files = append(files, chain.File{Name: path, Reader: stdin})
			continue
		}
		file, openErr := os.Open(path)
		if openErr != nil {
			return chain.Report{}, openErr
		}
		defer func() { err = errors.Join(err, file.Close()) }()
		info, statErr := file.Stat()
		if statErr != nil {
			return chain.Report{}, statErr
		}
		if !slices.ContainsFunc(seen, func(other fs.FileInfo) bool { return os.SameFile(info, other) }) {
			files, seen = append(files, chain.File{Name: path, Reader: file}), append(seen, info)
		}
	}
	return chain.Verify(files, kept)
}

func printIntact(out io.Writer, r chain.Report, kept chain.Head) {
	if r.From == 0 {
		fmt.Fprintln(out, "no record has a link, so nothing was verified")
	} else {
		fmt.Fprintf(out, "intact: records %d to %d\nhead: %s\n", r.From, r.Head.Seq, r.Head)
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
