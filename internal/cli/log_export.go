package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/celgate/celgate/internal/audit/ocsf"
	"github.com/celgate/celgate/internal/audit/trail"
	"github.com/celgate/celgate/internal/text/term"
)

func logExportCommand() *cobra.Command {
	var format string
	cmd := &cobra.Command{
		Use:   "export --format ocsf FILE...",
		Short: "Convert decision logs for a SIEM",
		Long: `Print one OCSF 1.8 API Activity event a line for each record. A FILE may be a directory
of *.jsonl files, or - for standard input. Lines that are skipped are named on standard error.`,
		Example: "  celgate log export --format ocsf logs/ > events.ndjson",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) error {
			if format != "ocsf" {
				return usageError{errors.New("--format must be ocsf")}
			}
			events, skipped, err := ocsf.Export(cmd.Context(), cmd.OutOrStdout(), trail.Source{Paths: paths, Stdin: cmd.InOrStdin()})
			if err != nil {
				return err
			}
			if events == 0 && skipped.Lines > 0 {
				return withSkipped("found no record of a decision log", skipped)
			}
			for _, note := range skipped.Notes() {
				fmt.Fprintf(cmd.ErrOrStderr(), "celgate: %s\n", term.Safe(note))
			}
			return nil
		},
	}
	cmd.Flags().StringVar(&format, "format", "", "the `format` to write: ocsf")
	_ = cmd.RegisterFlagCompletionFunc("format", cobra.FixedCompletions([]string{"ocsf"}, cobra.ShellCompDirectiveNoFileComp)) // the flag exists
	return cmd
}
