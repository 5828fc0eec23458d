// Relay starts a command, and copies bytes to it and from it. It is the least that an MCP proxy can do.
package main

import (
	"bufio"
	"log"
	"os"
	"os/exec"
)

func main() {
	cmd := exec.Command(os.Args[1], os.Args[2:]...)
	// The wrappers keep os/exec from handing the files themselves to the command.
	cmd.Stdin, cmd.Stdout = bufio.NewReader(os.Stdin), struct{ *os.File }{os.Stdout}
	if err := cmd.Run(); err != nil {
		log.Fatal(err)
	}
}
