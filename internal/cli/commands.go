package cli

import "github.com/spf13/cobra"

// commandsFor spares hook, which starts for every tool call, the making of all other commands.
func commandsFor(args []string) []*cobra.Command {
	if len(args) > 0 && args[0] == "hook" {
		return []*cobra.Command{hookCommand()}
	}
	return commands()
}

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
