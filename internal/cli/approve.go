package cli

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/celgate/celgate/internal/facts/machine"
	"github.com/celgate/celgate/internal/gate/approval"
	"github.com/celgate/celgate/internal/gate/statedir"
	"github.com/celgate/celgate/policy"
)

func approveCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "approve [ID]",
		Short: "Approve a call that an agent could not ask you about",
		Long: `If an agent cannot put a hook's question to you, celgate refuses the call and gives it an id.

With an ID, show that call and ask whether to approve it. The agent may then make
the same call once, within ten minutes. This needs a terminal. Exit 1 unless you approve.

Without an ID, list the calls that wait for approval.`,
		Example: "  celgate approve\n  celgate approve cg3f9a1c07be",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			store := approval.NewStore(statedir.Local().ApprovalsDir())
			switch {
			case len(args) == 0:
				return listApprovals(cmd.OutOrStdout(), store, asJSON)
			case asJSON:
				return usageError{errors.New("--json lists the calls that wait, and takes no id")}
			}
			return approve(cmd, store, args[0])
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "list the waiting calls as JSON")
	return cmd
}

func listApprovals(w io.Writer, store *approval.Store, asJSON bool) error {
	listing, err := store.List()
	switch {
	case err != nil:
		return err
	case asJSON:
		return printJSON(w, listing)
	case len(listing.Waiting) == 0:
		fmt.Fprintln(w, "No call waits for approval.")
	}
	for _, pending := range listing.Waiting {
		fmt.Fprintln(w, pending.Summary())
	}
	return nil
}

func approve(cmd *cobra.Command, store *approval.Store, id string) error {
	pending, err := store.Find(id)
	if err != nil {
		return err
	}
	in, _ := cmd.InOrStdin().(*os.File)
	out, _ := cmd.OutOrStdout().(*os.File)
	if !isTerminal(in) || !isTerminal(out) {
		return errors.New("approving needs a terminal, as standard input and output: a person has to see the call and answer")
	}
	if err := pending.Print(out); err != nil {
		return err
	}
	fmt.Fprint(out, "\nApprove this once, within ten minutes? [y/N] ")
	line, err := bufio.NewReader(in).ReadString('\n')
	if answer := strings.ToLower(strings.TrimSpace(line)); err != nil || answer != "y" && answer != "yes" {
		fmt.Fprintln(out, "Not approved.")
		return exitCode(1)
	}
	here := machine.NewReader(cmd.Context(), &policy.Event{})
	if err := store.Grant(cmd.Context(), pending.Request, cmp.Or(here.User(), "uid "+strconv.Itoa(os.Getuid()))); err != nil {
		return err
	}
	fmt.Fprintln(out, "Approved. Tell the agent to try again.")
	return nil
}

func isTerminal(file *os.File) bool { return file != nil && term.IsTerminal(int(file.Fd())) }
