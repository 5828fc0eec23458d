package policy

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// A selfCallScan finds out whether a handler runs `celgate hook`. A handler that only
// mentions it may be a guard, and must be kept.
type selfCallScan struct {
	celgate bool
	others  bool // it also runs something that does more than report a failure
	depth   int
}

func (s *selfCallScan) script(text string) {
	// The parser recurses, and no one starts celgate with a script this long.
	const maxLength, maxDepth = 16 << 10, 4
	if !strings.Contains(text, "celgate") || len(text) > maxLength || s.depth == maxDepth {
		s.others = true
		return
	}
	text = strings.TrimPrefix(strings.TrimSpace(text), "& ") // PowerShell's call operator
	file, err := syntax.NewParser().Parse(strings.NewReader(text), "")
	if err != nil {
		s.command(strings.Fields(text))
		return
	}
	s.depth++
	for node := range syntax.Preorder(file) {
		if call, ok := node.(*syntax.CallExpr); ok && len(call.Args) > 0 {
			words := make([]string, len(call.Args))
			for i, word := range call.Args {
				words[i] = text[min(int(word.Pos().Offset()), len(text)):min(int(word.End().Offset()), len(text))]
			}
			s.command(words)
		}
	}
	s.depth--
}

// command takes words as they were written, so that a path may hold variables.
func (s *selfCallScan) command(words []string) {
	bare := func(word string) string { return strings.Trim(word, `"'`) }
	program := func(word string) string {
		return strings.TrimSuffix(path.Base(strings.ReplaceAll(bare(word), `\`, "/")), ".exe")
	}
	if slices.Contains([]string{"echo", "printf", "exit", "true", "false", "test", "["}, words[0]) {
		return
	}
	for i, word := range words[1:] {
		switch before := words[i]; {
		case program(before) == "celgate" && bare(word) == "hook":
			s.celgate = true
			return
		case strings.HasSuffix(program(words[0]), "sh") && strings.HasPrefix(before, "-") && strings.HasSuffix(before, "c"):
			s.script(bare(word))
			return
		}
	}
	s.others = true
}
