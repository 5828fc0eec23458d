package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/celgate/celgate/internal/chain"
)

func checkCommand() *cobra.Command {
	var flags policyFlags
	var strict bool
	cmd := &cobra.Command{
		Use:     "check [PATH...]",
		Short:   "Compile a policy and report what is wrong with it",
		Example: "  celgate check guard.yaml",
		RunE: func(cmd *cobra.Command, args []string) error {
			flags.sources = append(flags.sources, args...)
			set, err := compileLoaded(flags.load(""))
			if err != nil {
				fmt.Fprintln(cmd.OutOrStdout(), err)
				return exitCode(1)
			}
			printWarnings(cmd.OutOrStdout(), set.Warnings())
			for _, d := range set.Warnings() {
				if strict || d.Code == chain.CodeDeadGuard {
					return exitCode(1)
				}
			}
			return nil
		},
	}
	flags.register(cmd)
	cmd.Flags().BoolVar(&strict, "strict", false, "exit 1 on warnings too")
	return cmd
}
