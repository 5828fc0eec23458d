package cli

import (
	"github.com/spf13/cobra"

	"github.com/celgate/celgate/internal/author/convert"
)

func convertCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "convert FILE",
		Short: "Print a hook file of another system as native YAML",
		Long: `Print a hook file of Zeph, AtomCode, ai-memory or Claude Code as a native policy
that decides the same way and runs the same scripts. A native file in TOML or
JSON is printed as YAML. Warnings go to standard error.`,
		Example: "  celgate convert .claude/settings.json > guard.yaml",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			text, warnings, err := convert.File(args[0])
			printWarnings(cmd.ErrOrStderr(), warnings)
			if err != nil {
				return err
			}
			_, err = cmd.OutOrStdout().Write(text)
			return err
		},
	}
}
