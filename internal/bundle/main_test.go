package bundle_test

import (
	"os"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/celgate/celgate/internal/cli"
)

// TestMain puts the real program on the PATH.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"celgate": func() { os.Exit(cli.Run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr)) }})
}
