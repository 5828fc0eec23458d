package cli

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/celgate/celgate/internal/gate"
	"github.com/celgate/celgate/internal/gate/layers"
	"github.com/celgate/celgate/internal/text/term"
	"github.com/celgate/celgate/policy"
)

func trustCommand() *cobra.Command {
	var revoke bool
	cmd := &cobra.Command{
		Use:   "trust [DIR]",
		Short: "Let a project's policy do more than refuse",
		Long: `Trust the policy in a project's .celgate directory, as it is now.

Until then, only its deny, ask, remember and forget hooks on pre_tool_use and
user_prompt_submit count. A trusted policy can run commands, approve calls and
rewrite them, so read it first. A change to it, or to a script that it names,
withdraws the trust.`,
		Example: "  celgate trust\n  celgate trust --revoke ~/src/app",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			dir, err := filepath.Abs(strings.Join(args, ""))
			if err != nil {
				return err
			}
			stack := layers.LocalPlaces().Stack(dir)
			if revoke {
				return revokeTrust(cmd.OutOrStdout(), stack)
			}
			root, err := stack.Root()
			if err != nil {
				return err
			}
			return grantTrust(cmd.OutOrStdout(), stack, root)
		},
	}
	cmd.Flags().BoolVar(&revoke, "revoke", false, "withdraw the trust")
	return cmd
}

func grantTrust(w io.Writer, stack *layers.Stack, root string) error {
	p, _ := policy.Load(filepath.Join(root, layers.ProjectDir)) // compiling reports its faults too
	if _, err := gate.Verify(p); err != nil {
		return fmt.Errorf("not trusted, because the policy has faults:\n%w", err)
	}
	pinned, err := stack.Trust(root, p)
	if err != nil {
		return err
	}
	fmt.Fprintf(w, "Trusted %s, until one of these files changes:\n", term.Safe(root))
	for _, name := range pinned {
		fmt.Fprintln(w, " ", term.Safe(name))
	}
	return nil
}

// rootToRevoke returns the nearest project that has a policy, or was trusted with one that is gone.
func rootToRevoke(stack *layers.Stack) (string, error) {
	stack.Load()
	for _, layer := range slices.Backward(stack.Layers) {
		if layer.Kind == layers.Project && (layer.Found || layer.Withdrawn) {
			return filepath.Dir(layer.Dir), nil
		}
	}
	return stack.Root()
}

func revokeTrust(w io.Writer, stack *layers.Stack) error {
	root, err := rootToRevoke(stack)
	if err != nil {
		return err
	}
	had, err := stack.Revoke(root)
	if had {
		fmt.Fprintf(w, "%s is no longer trusted.\n", term.Safe(root))
	} else if err == nil {
		fmt.Fprintf(w, "%s was not trusted.\n", term.Safe(root))
	}
	return err
}
