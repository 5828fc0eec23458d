package settings

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

// Timeout is how long a host is told to wait. The hook gives up, and refuses, before that.
const Timeout = 60 * time.Second

// A Command is `celgate hook`, as one host is to run it on one event.
type Command struct {
	Program  string
	Host     string
	Policies []string

	Event      string // the host's name for it
	NamesEvent bool   // it has to be told its event, since the host's messages do not say

	// Guards means that the event must be blocked if the program is missing or crashes.
	Guards bool
	// NoSwitch means that the line itself has to see to that, for want of a switch in the host.
	NoSwitch bool
	// Refusal is an answer for the line to print if the program fails, where no exit status blocks the event.
	Refusal string

	Windows bool
}

// Argv returns the program and its arguments.
func (c Command) Argv() []string {
	argv := []string{c.Program, "hook", "--host", c.Host}
	if c.NamesEvent {
		argv = append(argv, "--event", c.Event)
	}
	for _, source := range c.Policies {
		argv = append(argv, "--policy", source)
	}
	return argv
}

// FailedText is what a line says in place of a program that has failed.
const FailedText = "celgate refused this, or could not run: see celgate doctor"

// Line returns the command for the system's usual shell.
func (c Command) Line() string {
	if c.Windows {
		return c.PowerShellLine()
	}
	return c.ShellLine()
}

// ShellLine returns the command for a POSIX shell.
//
// Where the command guards nothing, any failure becomes exit 1, which no host
// acts on. A Go program crashes with exit 2, and on a stop event that would tell
// the agent to keep working, for ever.
func (c Command) ShellLine() string {
	// Gemini expands $NAME in its settings, inside quotes too.
	line := joinQuoted(c.Argv(), strings.NewReplacer(`'`, `'\''`, `$`, `$''`).Replace)
	switch {
	case !c.Guards:
		return line + " || exit 1"
	case c.Refusal != "":
		return line + " || echo '" + c.Refusal + "'"
	case c.NoSwitch:
		return line + " || { echo '" + FailedText + "' >&2; exit 2; }"
	}
	return line
}

// PowerShellLine is [Command.ShellLine] for PowerShell.
func (c Command) PowerShellLine() string {
	// PowerShell takes typographic quotes for quotes.
	line := "& " + joinQuoted(c.Argv(), strings.NewReplacer("'", "''", "‘", "‘‘", "’", "’’", "‚", "‚‚", "‛", "‛‛").Replace)
	// A program that was not found leaves no exit code, which is not 0 either.
	line += "; if ($LASTEXITCODE -ne 0) { "
	if !c.Guards {
		return line + "exit 1 }"
	}
	if c.Refusal != "" {
		return line + "'" + c.Refusal + "'; exit 0 }"
	}
	return line + "[Console]::Error.WriteLine('" + FailedText + "'); exit 2 }"
}

// StartInShell is a [Layout.Start] for a host that runs the named shell, and PowerShell on Windows.
func StartInShell(shell string) func(Handler, bool) []string {
	return func(h Handler, windows bool) []string {
		if windows {
			return []string{"powershell", "-NoProfile", "-Command", cmp.Or(h.PowerShell, h.Command)}
		}
		return []string{shell, "-c", cmp.Or(h.Bash, h.Command)}
	}
}

// plain are the characters that no shell needs quoted.
const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_./"

func joinQuoted(argv []string, escape func(string) string) string {
	words := slices.Clone(argv)
	for i, word := range words {
		if word == "" || strings.Trim(word, plain) != "" {
			words[i] = "'" + escape(word) + "'"
		}
	}
	return strings.Join(words, " ")
}
