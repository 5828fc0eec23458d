package cli

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"
)

// logSubcommands lists the commands under `celgate log`. Each has a file of its own.
func logSubcommands() []*cobra.Command {
	return []*cobra.Command{
		logVerifyCommand(),
		logReportCommand(),
		logExportCommand(),
	}
}

func logCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "log",
		Short: "Work with decision logs",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			var names []string
			for _, sub := range cmd.Commands() {
				names = append(names, sub.Name())
			}
			return usageError{errors.New("name one of: " + strings.Join(names, ", "))}
		},
	}
	cmd.AddCommand(logSubcommands()...)
	return cmd
}
