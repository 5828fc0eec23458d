package settings

import (
	"slices"
	"strings"
)

// Surroundings are what a host goes by besides its settings.
type Surroundings struct {
	Home, Project string
	UserDir       string // the directory of the person's own settings
	Getenv        func(string) string

	// Read returns the text of a regular file.
	Read func(path string) (text string, found bool)
}

// IsOn reports whether a variable's value turns its switch on.
func IsOn(value string) bool {
	return slices.Contains([]string{"1", "true", "yes", "on"}, strings.ToLower(strings.TrimSpace(value)))
}

// Enables says which of the variables is on in the environment, or returns "".
func (s Surroundings) Enables(variables ...string) string {
	for _, name := range variables {
		if IsOn(s.Getenv(name)) {
			return "the environment sets " + name
		}
	}
	return ""
}

// DotenvEnables says which of some .env files turns one of the variables on, or returns "".
func (s Surroundings) DotenvEnables(paths []string, variables ...string) string {
	for _, path := range paths {
		text, _ := s.Read(path)
		for line := range strings.Lines(text) {
			line, _, _ = strings.Cut(line, "#")
			words := strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune("=: \t\r\n\"'`", r) })
			if len(words) > 0 && words[0] == "export" {
				words = words[1:]
			}
			if len(words) == 2 && slices.Contains(variables, words[0]) && IsOn(words[1]) {
				return path + " sets " + words[0]
			}
		}
	}
	return ""
}
