package cli

import (
	"github.com/spf13/cobra"

	"github.com/celgate/celgate/internal/author/convert"
	"github.com/celgate/celgate/internal/author/convert/permissions"
)

func convertCommand() *cobra.Command {
	var permissionLists bool
	cmd := &cobra.Command{
		Use:   "convert FILE",
		Short: "Print another system's hooks or permissions as native YAML",
		Long: `Print a hook file of Zeph, AtomCode, ai-memory or Claude Code as a native policy
that decides the same way and runs the same scripts. A native file in TOML or
JSON is printed as YAML. Warnings go to standard error.

With --permissions, convert the allow, ask and deny lists of Claude Code's
settings instead. The policy holds on every host and for compound commands.
A warning names each rule that is not carried over.`,
		Example: `  celgate convert .claude/settings.json > guard.yaml
  celgate convert --permissions .claude/settings.json > permissions.yaml`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			toNative := convert.File
			if permissionLists {
				toNative = permissions.Convert
			}
			text, warnings, err := toNative(args[0])
			printWarnings(cmd.ErrOrStderr(), warnings)
			if err != nil {
				return err
			}
			_, err = cmd.OutOrStdout().Write(text)
			return err
		},
	}
	cmd.Flags().BoolVar(&permissionLists, "permissions", false, "convert Claude Code's permission lists, not its hooks")
	return cmd
}
