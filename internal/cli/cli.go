// Package cli is the celgate program's flags and wiring: one file a command.
package cli

import (
	"errors"
	"fmt"
	"io"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/celgate/celgate/internal/text/term"
)

// version is set by release builds.
var version string

// An exitCode ends a command that has already said all it has to.
type exitCode int

func (c exitCode) Error() string { return fmt.Sprintf("exit status %d", int(c)) }

// A usageError is a command line that makes no sense. It exits 2.
type usageError struct{ error }

// Run runs the program and returns its exit code.
func Run(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := &cobra.Command{
		Use:           "celgate",
		Short:         "celgate decides what an AI agent may do",
		Version:       buildVersion(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.AddCommand(commandsFor(args)...)
	root.SetArgs(args)
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)

	// Cobra's errors have no type: whatever fails before a command's own code is usage.
	started := false
	for _, cmd := range withSubcommands(root.Commands()) {
		completeValues(cmd)
		if run := cmd.RunE; run != nil {
			cmd.RunE = func(cmd *cobra.Command, args []string) error {
				started = true
				return run(cmd, args)
			}
		}
	}

	cmd, err := root.ExecuteC()
	if err == nil {
		return 0
	}
	if code, ok := errors.AsType[exitCode](err); ok {
		return int(code)
	}
	fmt.Fprintf(stderr, "celgate: %s\n", term.SafeLines(err.Error()))
	if _, misused := errors.AsType[usageError](err); misused || !started {
		fmt.Fprintf(stderr, "\thint: see '%s --help'\n", cmd.CommandPath())
		return 2
	}
	return 1
}

func withSubcommands(commands []*cobra.Command) (all []*cobra.Command) {
	for _, cmd := range commands {
		all = append(append(all, cmd), withSubcommands(cmd.Commands())...)
	}
	return all
}

func buildVersion() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
