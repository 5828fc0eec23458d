package settings

import (
	"fmt"
	"strings"
)

// BareLine returns the command alone, in words that a POSIX shell and PowerShell read alike.
// A host may put a pipe before it, or a here-document after it.
func (c Command) BareLine() string {
	if c.Windows {
		c.Program = strings.ReplaceAll(c.Program, `\`, "/")
	}
	words := c.Argv()
	for i, word := range words {
		words[i] = portableWord(word)
	}
	return strings.Join(words, " ")
}

// PortableLine is [Command.ShellLine] for settings that either a POSIX shell or PowerShell
// may come to run. Any failure becomes exit 2 where the command guards, and elsewhere exit 1.
func (c Command) PortableLine() string {
	status := 1
	if c.Guards {
		status = 2
	}
	if c.Windows {
		// Windows PowerShell has no ||, and the two shells share no other conditional, so this is arithmetic.
		// After a success $? is 0 in Bash, where $true is empty, and it is $true in PowerShell.
		// In both, $?-$true+0 is then 0, and after a failure it is not.
		return fmt.Sprintf("%s; exit $((%d*!!($?-$true+0)))", c.BareLine(), status)
	}
	// The parentheses hand an appended here-document to the program. After ||,
	// PowerShell takes exit only inside $( ), whose status a POSIX shell passes on.
	return fmt.Sprintf("(%s || $(exit %d))", c.BareLine(), status)
}

// portableWord leaves the start of a word outside its quotes, since to PowerShell
// a word that starts with a quote is a string, and neither a program nor joined to what follows.
func portableWord(word string) string {
	rest := strings.TrimLeft(word, plain+":")
	if rest == "" && word != "" {
		return word
	}
	start := word[:len(word)-len(rest)]
	if slash := strings.LastIndexByte(start, '/'); slash >= 0 {
		start, rest = word[:slash+1], word[slash+1:]
	}
	// The shells escape a quote differently, but both take one inside double quotes.
	// PowerShell takes typographic quotes for quotes.
	escape := strings.NewReplacer(`'`, `'"'"'`, `‘`, `'"‘"'`, `’`, `'"’"'`, `‚`, `'"‚"'`, `‛`, `'"‛"'`)
	return start + "'" + escape.Replace(rest) + "'"
}
