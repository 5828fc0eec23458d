// Celgate decides what an AI agent may do. Run "celgate help" for its commands.
package main

import (
	"os"

	"github.com/celgate/celgate/internal/cli"
)

func main() {
	os.Exit(cli.Run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
