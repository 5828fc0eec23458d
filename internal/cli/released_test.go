package cli

import (
	"testing"

	"github.com/spf13/pflag"

	"github.com/celgate/celgate/internal/released"
)

func TestCommandsAndFlagsStay(t *testing.T) {
	var names []string
	for _, cmd := range commands() {
		if cmd.Hidden {
			continue
		}
		names = append(names, cmd.Name())
		cmd.Flags().VisitAll(func(f *pflag.Flag) {
			names = append(names, cmd.Name()+" --"+f.Name+" "+f.Value.Type()+" default="+f.DefValue)
			if f.Shorthand != "" {
				names = append(names, cmd.Name()+" -"+f.Shorthand+" is --"+f.Name)
			}
		})
	}
	released.Check(t, "commands", names)
}
