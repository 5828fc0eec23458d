package cli

import (
	"github.com/spf13/cobra"

	"github.com/celgate/celgate/internal/host"
	"github.com/celgate/celgate/internal/host/settings"
)

// completeValues lets shell completion offer the values of the flags that have only a few.
func completeValues(cmd *cobra.Command) {
	for flag, values := range map[string][]string{
		"host":   host.Names(),
		"scope":  {string(settings.User), string(settings.Project), string(settings.Managed)},
		"format": checkFormats,
	} {
		// It fails only for a command that lacks the flag, or has values of its own for it.
		_ = cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp))
	}
}
