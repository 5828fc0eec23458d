package explain

import (
	"strings"

	"github.com/celgate/celgate/internal/facts/machine"
	"github.com/celgate/celgate/internal/text/term"
)

// machineReads writes each question about the machine with its answer.
func (p Printer) machineReads(reads []machine.Read) {
	if len(reads) > 0 {
		p.heading("read from the machine")
	}
	for _, read := range reads {
		question := strings.Join(append([]string{strings.ReplaceAll(string(read.Topic), "_", " ")}, read.Args...), " ")
		answer := strings.Join(read.Answer, ", ")
		if read.Answer == nil {
			answer = "unknown"
		} else if answer == "" {
			answer = "none"
		}
		line := term.Safe(question + ": " + answer)
		if read.Path != "" {
			line += "  " + p.Style.Dim(term.Safe(read.Path))
		}
		p.line("  %s", line)
	}
}
