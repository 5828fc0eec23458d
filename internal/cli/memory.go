package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/celgate/celgate/internal/memory"
	"github.com/celgate/celgate/internal/memory/listing"
)

type memoryFlags struct {
	store     storeFlag
	filter    listing.Filter
	json, all bool
}

func memoryCommand() *cobra.Command {
	var f memoryFlags
	cmd := &cobra.Command{
		Use:   "memory [list|clear] [NAME]",
		Short: "List or clear the marks that hooks have remembered",
		Long: `List the marks that have not expired, or clear them. NAME, --session and --scope
select the marks. To clear every mark, or to reset a damaged store, give --all.`,
		Example: `  celgate memory
  celgate memory clear sensitive --session 4f9d2c
  celgate memory clear --all --store redis://cache.corp.example`,
		ValidArgs: []string{"list", "clear"},
		Args:      cobra.MaximumNArgs(2),
		RunE:      f.run,
	}
	f.store.register(cmd, inStateDir)
	cmd.Flags().StringVar(&f.filter.Session, "session", "", "only the marks of the session with this `id`")
	cmd.Flags().StringVar(&f.filter.Scope, "scope", "", "only the marks with this scope: session, project or user")
	_ = cmd.RegisterFlagCompletionFunc("scope", cobra.FixedCompletions(memory.Kinds(), cobra.ShellCompDirectiveNoFileComp)) // the flag exists
	cmd.Flags().BoolVar(&f.all, "all", false, "clear every mark")
	cmd.Flags().BoolVar(&f.json, "json", false, "print each mark that is listed or cleared, as JSON")
	return cmd
}

func (f *memoryFlags) run(cmd *cobra.Command, args []string) error {
	clears, err := f.readArgs(args)
	if err != nil {
		return usageError{err}
	}
	store, err := f.store.orUsers()
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeoutCause(cmd.Context(), time.Minute, errors.New("no answer within a minute"))
	defer cancel()
	now := time.Now()
	marks, unreadable := store.Marks(ctx, now)
	report := listing.New(marks, f.filter)
	switch {
	case f.all:
		err = store.Clear(ctx) // this is the way out of damage, so it does not matter what could be read
	case unreadable != nil:
		err = unreadable
	case clears:
		err = report.Erase(ctx, store, now)
	}
	if err != nil {
		return err
	}
	return f.print(cmd.OutOrStdout(), report, clears)
}

func (f *memoryFlags) readArgs(args []string) (clears bool, err error) {
	if len(args) > 0 && args[0] != "list" && args[0] != "clear" {
		return false, fmt.Errorf("unknown action %q: write list or clear", args[0])
	}
	if clears = len(args) > 0 && args[0] == "clear"; len(args) > 1 {
		f.filter.Name = args[1]
	}
	switch scope, chosen := f.filter.Scope, f.filter != (listing.Filter{}); {
	case scope != "" && !slices.Contains(memory.Kinds(), scope):
		return false, fmt.Errorf("unknown scope %q: write session, project or user", scope)
	case f.all && (chosen || !clears):
		return false, errors.New("--all goes only with clear, and with no name, session or scope")
	case clears && !chosen && !f.all:
		return false, errors.New("say which marks to clear: a name, --session, --scope or --all")
	}
	return clears, nil
}

func (f *memoryFlags) print(w io.Writer, report *listing.Report, cleared bool) error {
	switch {
	case f.json:
		return printJSON(w, report)
	case f.all:
		fmt.Fprintln(w, "Cleared all marks.")
	case cleared:
		fmt.Fprintf(w, "Marks cleared: %d.\n", len(report.Marks))
	default:
		return report.Print(w)
	}
	return nil
}
