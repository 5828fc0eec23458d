package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/celgate/celgate/internal/audit/report"
	"github.com/celgate/celgate/internal/audit/trail"
	"github.com/celgate/celgate/internal/encoding/jsonlines"
)

type logReportFlags struct {
	session    string
	json, html bool
	show       uint
}

func logReportCommand() *cobra.Command {
	var f logReportFlags
	cmd := &cobra.Command{
		Use:   "report FILE...",
		Short: "Sum up who was stopped by what, and which machines run which policy",
		Long: `Report who was stopped by what, which hooks are noisy or keep being approved, which
exceptions are used, and which machines run which bundle. With --session, list what
one session did. A FILE may be a directory of *.jsonl files, or - for standard input.`,
		Example: `  celgate log report ~/.local/state/celgate
  celgate log report --html logs/ > report.html
  celgate log report --session 0199c2f4-7d1e logs/`,
		Args: cobra.MinimumNArgs(1),
		RunE: f.run,
	}
	flags := cmd.Flags()
	flags.StringVar(&f.session, "session", "", "report on the session with this `id` alone, step by step")
	flags.BoolVar(&f.json, "json", false, "print the report as JSON, with every row")
	flags.BoolVar(&f.html, "html", false, "print the report as one self-contained page")
	flags.UintVar(&f.show, "show", 10, "list `n` rows of each table; 0 lists all")
	cmd.MarkFlagsMutuallyExclusive("json", "html")
	return cmd
}

func (f *logReportFlags) run(cmd *cobra.Command, paths []string) error {
	if err := refusePageAsInput(f.html, paths); err != nil {
		return err
	}
	if f.session == "" && cmd.Flags().Changed("session") {
		return usageError{errors.New("--session is empty")}
	}
	draw, wipe := jsonlines.ProgressBar(cmd.ErrOrStderr())
	r, err := report.Run(cmd.Context(), trail.Source{Paths: paths, Stdin: cmd.InOrStdin(), Progress: draw}, f.session)
	wipe()
	switch out := cmd.OutOrStdout(); {
	case err != nil:
		return err
	case r.Records+r.Late == 0 && f.session != "":
		return withSkipped(fmt.Sprintf("no record is of the session %q", f.session), r.Skipped)
	case r.Records+r.Late == 0:
		return withSkipped("found no record of a decision log", r.Skipped)
	case f.json:
		return printJSON(out, r)
	case f.html:
		return r.WriteHTML(out, int(f.show))
	default:
		return r.WriteText(out, int(f.show))
	}
}

// withSkipped returns an error that also says which lines could not be read.
func withSkipped(message string, skipped trail.Skipped) error {
	return errors.New(strings.Join(append([]string{message}, skipped.Notes()...), "\n\t"))
}
