package shell

import "strings"

// These let another shell's interpreter make and test the marks that text.go describes.

// Patterns for the entries of a directory.
const (
	AnyName  = anyName                  // all of them
	AnyPath  = anyPath                  // all that lies below it
	SomeName = wildcard + "?" + anyName // some of them
)

// RandomName stands for a name that the call makes up, such as a temporary file's.
const RandomName = "XXXXXXX" + temporaryMark

// Hole returns text that stands for the unknown value of a variable.
func Hole(name string) string { return variableHole(name) }

// NumberHole is [Hole] for a number.
func NumberHole() string { return numberHole("_") }

// OutputHole is [Hole] for what programs print.
func OutputHole(programs []string) string { return outputHole(programs) }

// HasHole reports whether some part of text is unknown.
func HasHole(text string) bool { return hasHole(text) }

// HasVariableHole reports whether text holds the unknown value of a variable that has a name.
func HasVariableHole(text string) bool {
	return strings.Count(text, openVariable) > strings.Count(text, variableHole("_"))
}

// HasMarks reports whether text has a hole or an active wildcard.
func HasMarks(text string) bool { return hasMarks(text) }

func hasWildcards(text string) bool { return strings.Contains(text, wildcard) }

// MarkWildcards makes every wildcard of text active.
func MarkWildcards(text string) string { return markWildcards(text) }

// Producers adds to names the programs whose output text contains.
func Producers(names []string, text string) []string { return appendProducers(names, text) }

// AddProducer adds a program to those that a stream came through.
func AddProducer(names []string, name string) []string { return addName(names, name) }

// Display spells holes the way a script would: ${NAME} and $(program).
func Display(text string) string { return display(text) }
