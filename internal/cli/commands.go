package cli

import "github.com/spf13/cobra"

func commands() []*cobra.Command {
	return []*cobra.Command{
		// Deciding.
		hookCommand(),
		backgroundCommand(),
		evalCommand(),
		explainCommand(),

		// Authoring.
		initCommand(),
		checkCommand(),
		testCommand(),
		replayCommand(),
		convertCommand(),

		// Operating.
		installCommand(),
		uninstallCommand(),
		doctorCommand(),
		bundleCommand(),
		trustCommand(),
		approveCommand(),
		memoryCommand(),
		logCommand(),
		serveCommand(),
		mcpCommand(),
	}
}
