package shell

import (
	"slices"
	"strings"

	"github.com/celgate/celgate/internal/facts/programs"
)

// An option that the table lacks may or may not take the next word as its value.
// Among plain operands, that word is marked as doubtful, and the operands around
// it get every role that they could have. Where it could change which subcommand
// or which inner command runs, the parser forks, and each reading is followed.

// A reading says what to do at each fork: bit n is set to take the less likely way at the nth.
type reading uint64

// maxReadings is how many readings of one command are followed. Past it, the command is unknown.
const maxReadings = 64

// Subcommands that no table lists are looked for among this many operands, as in "aws ec2 stop-instances"...
const subcommandDepth = 2

// ...and among this many if a word follows that is surely an operand, as in "gcloud compute instances delete".
const deepSubcommandDepth = 5

// possibleValue returns the next argument as the value of an option that may take none.
// It stays an operand too, unless this reading takes it.
func (p *argumentParser) possibleValue() string {
	word := p.nextOperand()
	taken := false
	if word != "" && p.decidesWhatRuns() {
		noName := p.expectsSubcommand() && p.program.Operands.Empty() && len(p.operands) == 0 && subcommand(p.program, word) == nil
		taken = noName && strings.ContainsAny(word, "/=.:0123456789")
		if !noName || !strings.ContainsAny(word, "/=") {
			taken = taken != (p.reading>>p.forks&1 == 1)
			p.forks++
		}
	}
	if taken {
		return p.take()
	}
	p.mayBeValue = true
	return word
}

// decidesWhatRuns reports whether the next operand could name a subcommand, or end a wrapper's own arguments.
func (p *argumentParser) decidesWhatRuns() bool {
	depth := len(p.operandsAfterSubcommand())
	switch {
	case p.program.Is(programs.OptionsFirst):
		return true
	case p.program.Commands == nil || depth >= deepSubcommandDepth:
		return false
	case depth < subcommandDepth:
		return true
	}
	return len(p.args) > 1 && !strings.HasPrefix(p.args[1], "-")
}

// tryOtherReadings calls parse for each reading besides the likeliest, which met so many
// forks. Parse returns how many its reading met. The result is false if there are too many readings.
func tryOtherReadings(forks int, parse func(reading) (forks int)) (complete bool) {
	type branch struct {
		reading
		settled, forks int // the first forks are settled, and the others are yet to be tried
	}
	count := 1
	for pending := []branch{{forks: forks}}; len(pending) > 0; pending = pending[1:] {
		for from, fork := pending[0], pending[0].settled; fork < from.forks; fork++ {
			if count++; count > maxReadings {
				return false
			}
			next := from.reading | 1<<fork
			pending = append(pending, branch{next, fork + 1, parse(next)})
		}
	}
	return true
}

// followOtherReadings follows the readings of a command's arguments besides the likeliest, which met so many forks.
func (a *Analyzer) followOtherReadings(likeliest *Command, args []string, forks int, sc scope) {
	listed := []*Command{likeliest}
	complete := tryOtherReadings(forks, func(r reading) int {
		if !a.spend(commandWork + wordWork*len(args)) {
			return 0
		}
		c := *likeliest
		c.arguments, c.Cwd = arguments{}, a.shownCwd()
		forks := a.readArguments(&c, args, r)
		isNew := !slices.ContainsFunc(listed, c.addsNothingTo)
		if isNew {
			listed = append(listed, &c)
			a.addCommand(&c)
		}
		if isNew || c.program.Is(programs.OptionsFirst) {
			defer a.restore(a.save())
			a.followEffects(&c, args, sc)
		}
		return forks
	})
	if !complete {
		a.unknownCommand(nil, sc.wrappedBy(likeliest.Name))
	}
}

// addsNothingTo reports whether c names no subcommand that another reading does not.
func (c *Command) addsNothingTo(other *Command) bool {
	if c.program.Commands == nil || !c.program.Operands.Empty() {
		return c.program == other.program
	}
	return len(c.operands) <= len(other.operands) && slices.Equal(c.operands, other.operands[:len(c.operands)])
}
