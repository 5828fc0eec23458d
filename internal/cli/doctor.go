package cli

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/celgate/celgate/internal/encoding/jsonval"
	"github.com/celgate/celgate/internal/host/doctor"
)

func doctorCommand() *cobra.Command {
	var flags policyFlags
	var hosts []string
	var root string
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check that the policy is really in force on this machine",
		Long: `Show the layers and each event's hooks in order. For each agent, show whether
it calls celgate, whether a test call through its configured command is denied,
when it last really called, and which hooks cannot work on it.

Exit 1 if there is a problem.`,
		Example: "  celgate doctor\n  celgate doctor --host codex --json",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			c := doctor.Checkup{Source: flags.source(), Required: len(hosts) > 0}
			if c.Hosts, err = hostsNamed(hosts); err != nil {
				return err
			}
			if c.Machine, err = localMachine(root); err != nil {
				return err
			}
			if c.Self, err = os.Executable(); err != nil {
				return err
			}
			report := c.Run(cmd.Context())
			if asJSON {
				data, err := jsonval.Marshal(report)
				if err != nil {
					return err
				}
				fmt.Fprintf(cmd.OutOrStdout(), "%s\n", data)
			} else {
				report.Print(cmd.OutOrStdout())
			}
			if !report.OK {
				return exitCode(1)
			}
			return nil
		},
	}
	flags.register(cmd)
	cmd.Flags().StringSliceVar(&hosts, "host", nil, "check only this agent, and fail if it lacks the hook; repeatable")
	cmd.Flags().StringVar(&root, "root", "", "read managed settings under this `directory` instead of /")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the report as one line of JSON")
	return cmd
}
