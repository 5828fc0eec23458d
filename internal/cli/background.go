package cli

import (
	"os"
	"os/exec"

	"github.com/spf13/cobra"

	"github.com/celgate/celgate/internal/gate/detached"
	"github.com/celgate/celgate/internal/gate/statedir"
	"github.com/celgate/celgate/internal/text/term"
)

// backgroundName is the hidden command that runs the async hooks of a `celgate hook`.
const backgroundName = "__background"

func backgroundCommand() *cobra.Command {
	return &cobra.Command{
		Use:    backgroundName,
		Hidden: true,
		Args:   cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := detached.Run(cmd.Context(), cmd.InOrStdin()); err != nil {
				return statedir.Local().NoteBackgroundFailure(term.Safe(err.Error()))
			}
			return nil
		},
	}
}

func backgroundProcess() (*exec.Cmd, error) {
	self, err := os.Executable()
	return exec.Command(self, backgroundName), err
}
