package shell

import "github.com/celgate/celgate/internal/facts/scripts"

// An Origin is the place in a script that a fact comes from. It is zero for the call itself.
type Origin struct {
	Script string // an absolute path
	Line   int
}

// An author is who is taken to have written some text.
type author uint8

const (
	theCall       author = iota
	freshFile            // judged as if it were typed
	committedFile        // adds no facts, and is only searched for the fresh files that it runs
)

// A place is where the text being interpreted comes from.
type place struct {
	Origin
	author author

	text      string // the part of the script whose lines are counted
	firstLine int    // of that text
}

func placeIn(file scripts.File, line int, text string) place {
	p := place{Origin: Origin{file.Path, line}, author: freshFile, text: text, firstLine: line}
	if file.State == scripts.Committed {
		p.author = committedFile
	}
	return p
}

// reachLine notes that the analysis is at a line of text, counted from 1.
// Text that a script builds, as for eval, stays at the line that runs it.
func (p *place) reachLine(text string, line int) {
	if p.author != theCall && text == p.text {
		p.Line = p.firstLine + line - 1
	}
}

// addsFacts reports whether what the current text does is listed.
func (p *place) addsFacts() bool { return p.author != committedFile }

// at calls follow with the analysis at another place. Each author has an allowance of work
// of its own, and a script that passes a limit is unknown: it does not fail the call.
func (a *Analyzer) at(p place, sc scope, follow func()) {
	if a.err != nil {
		return
	}
	outer := a.place
	a.moveTo(p)
	if follow(); a.err != nil && p.author != theCall {
		a.err = nil
		if p.addsFacts() {
			a.out.Commands = append(a.out.Commands, &Command{Cwd: display(a.cwd), Wrappers: sc.wrappers, Unknown: true, Origin: a.place.Origin, Moment: a.now(sc)})
		}
	}
	a.moveTo(outer)
}

func (a *Analyzer) moveTo(p place) {
	a.allowances[a.place.author] = a.work
	a.place, a.work = p, a.allowances[p.author]
}
