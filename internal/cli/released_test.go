package cli

import (
	"testing"

	"github.com/spf13/pflag"

	"github.com/celgate/celgate/internal/released"
)

func TestCommandsAndFlagsStay(t *testing.T) {
	var names []string
	for _, cmd := range withSubcommands(commands()) {
		if cmd.Hidden {
			continue
		}
		names = append(names, cmd.CommandPath())
		cmd.Flags().VisitAll(func(f *pflag.Flag) {
			names = append(names, cmd.CommandPath()+" --"+f.Name+" "+f.Value.Type()+" default="+f.DefValue)
			if f.Shorthand != "" {
				names = append(names, cmd.CommandPath()+" -"+f.Shorthand+" is --"+f.Name)
			}
		})
	}
	released.Check(t, "commands", names)
}
