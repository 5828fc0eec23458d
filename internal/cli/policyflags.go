package cli

import (
	"fmt"
	"io"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/celgate/celgate/internal/gate"
	"github.com/celgate/celgate/internal/gate/layers"
	"github.com/celgate/celgate/policy"
)

// defaultTimeout is the --timeout of hook and serve.
const defaultTimeout = 25 * time.Second

// policyFlags are the flags of every command that reads a policy.
type policyFlags struct {
	sources []string
	log     string
}

func (f *policyFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringArrayVarP(&f.sources, "policy", "p", nil,
		"policy file, directory or builtin/NAME; repeatable (default: builtin/recommended and the system, user and project layers)")
}

func (f *policyFlags) registerLog(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.log, "log", "", "append every decision to this `file`")
}

func (f *policyFlags) source() gate.Source {
	return gate.Source{Paths: f.sources, Places: layers.LocalPlaces()}
}

// load reads exactly the sources given, or else the layers of the working directory.
func (f *policyFlags) load() *policy.Policy {
	p, _ := f.source().Load(workingDir())
	return p
}

// gateConfig is where a gate gets what it knows of this process.
func (f *policyFlags) gateConfig() gate.Config {
	source := f.source()
	return gate.Config{Source: source, Project: workingDir(), Home: source.Places.Home, Log: f.log}
}

// workingDir is empty if the directory is gone. Whatever needs it then says so, or is marked unknown.
func workingDir() string {
	dir, _ := os.Getwd()
	return dir
}

func printWarnings(w io.Writer, warnings policy.Diagnostics) {
	for _, d := range warnings {
		d.Message = "warning: " + d.Message
		fmt.Fprintln(w, d.Error())
	}
}
