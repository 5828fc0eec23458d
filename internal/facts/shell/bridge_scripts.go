package shell

import "github.com/celgate/celgate/internal/facts/scripts"

// A Script is text that a command runs from a file.
type Script struct {
	Text      string
	Committed bool // it adds no facts, and must leave the shell as it is
}

// RunFile calls follow with each text that c may run by the name of a file: what is
// on disk, at its place, and what the call has written there. Any other is an unknown command.
func (s Bridge) RunFile(c *Command, name string, follow func(Script)) (found bool) {
	a, sc := s.a, s.sc
	sc.readsUTF16 = true
	found = a.followFile(c, name, sc, func(file scripts.File) {
		a.unlessRecursing(c, func() { follow(Script{file.Text, file.State == scripts.Committed}) })
	})
	content := a.fileContent(name, sc)
	switch sc.stdin = (stream{producers: content.producers}); {
	case !content.present:
	case !content.opaque:
		follow(Script{Text: content.text})
	case isForeign(content):
		a.unknownCommand(nil, sc)
	}
	return found || content.present
}

// A Place is where the text being interpreted comes from.
type Place struct{ place place }

// InCall reports whether the place is the call itself, and not a file.
func (p Place) InCall() bool { return p.place.author == theCall }

// Place returns the current place.
func (s Bridge) Place() Place { return Place{s.a.place} }

// At calls follow with the analysis at an earlier place, such as that of a function.
func (s Bridge) At(p Place, follow func()) { s.a.at(p.place, s.sc, follow) }

// ReachLine notes that the analysis is at a line of text, counted from 1.
func (s Bridge) ReachLine(text string, line int) { s.a.place.reachLine(text, line) }
