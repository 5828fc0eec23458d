package settings

import "strings"

// CmdLine is [Command.ShellLine] for cmd.exe. That expands %NAME% in a path even
// inside quotes; the program or its policy is then missing, which blocks.
func (c Command) CmdLine() string {
	line := `"` + strings.Join(c.Argv(), `" "`) + `"`
	if !c.Guards {
		return line + " || exit 1"
	}
	return line + " || (echo " + FailedText + " 1>&2 & exit 2)"
}
