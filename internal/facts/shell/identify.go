package shell

import (
	"strings"

	"github.com/celgate/celgate/internal/facts/paths"
	"github.com/celgate/celgate/internal/facts/programs"
)

// unlisted stands for the programs that no table has.
var unlisted = &programs.Entry{Program: &programs.Program{}}

// gnuNames are what GNU's programs are called beside a system's own.
const gnuNames = "gcat gchgrp gchmod gchown gcp gdd gfind ggrep ghead gln gmv grm gsed gshred gtail gtar gtee gtimeout gtruncate gxargs"

// programFile returns the last part of the word that starts a command, as the machine compares it.
func (a *Analyzer) programFile(word string) string {
	if file := lastPart(word); file != "" && !hasMarks(file) {
		return a.env.Program(file)
	}
	return word
}

// identify returns the name and built-in entry of the program that word runs. The name is empty if it cannot be known.
func identify(word string) (string, *programs.Entry) {
	name, entries := lookUp(programs.Builtin(), word)
	if len(entries) == 0 {
		return name, unlisted
	}
	return name, &entries[0]
}

// lookUp returns the name of the program that word runs, and its entries in a table.
func lookUp(table programs.Table, word string) (string, programs.Table) {
	name := lastPart(word)
	if hasMarks(name) {
		return "", nil
	}
	if name == "" && !hasMarks(word) { // a directory, which does not run
		return word, nil
	}
	if entries := table.Find(name); len(entries) > 0 {
		return name, entries
	}
	// The file systems of macOS and Windows ignore case.
	plain := paths.WithoutExe(name)
	plain, _, _ = strings.Cut(plain, "@") // npx rimraf@5
	if hasWord(gnuNames, plain) {
		plain = plain[1:]
	}
	entries := table.Find(plain)
	if len(entries) == 0 {
		entries = table.Find(strings.TrimRight(plain, "0123456789.")) // python3.12
	}
	if family, _, ok := strings.Cut(plain, "."); ok && len(entries) == 0 {
		entries = table.Find(family + ".*") // mkfs.ext4
	}
	if len(entries) == 0 {
		return name, nil
	}
	return plain, entries
}

// subcommand returns the listed subcommand of p that word names, or nil.
func subcommand(p *programs.Program, word string) *programs.Program {
	if p.Behavior == programs.Git || p.Is(programs.SlashOptions) { // git's subcommands are also files, whose case may not matter
		word = strings.ToLower(word)
	}
	return p.Command(word)
}

// lastPart returns what follows the last slash or backslash of word.
func lastPart(word string) string {
	return word[max(strings.LastIndexByte(word, '/'), strings.LastIndexByte(word, '\\'))+1:]
}
