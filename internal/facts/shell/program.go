package shell

import (
	"strings"
	"sync"
)

// A program is an entry in the tables: what one or more programs do with their arguments.
type program struct {
	// names are separated by spaces. For a subcommand, the first is canonical and the others are its aliases.
	names string

	// options lists the flags that take a value, have several names or matter to a rule:
	//
	//	force,f           names of one flag
	//	output,o=w        it takes a value, here in the role w
	//	color?            it takes a value only if attached
	//	arg==             it takes two values
	//	D>delete,force    it stands for other flags
	options string

	// operands gives each operand's role. A star repeats the role before it: "r*w" reads all but the last.
	operands string

	traits   trait
	action   action
	language language // of the code that it interprets
	subs     []program

	once  sync.Once
	specs map[string]*optionSpec
}

// A role says what an operand or an option's value is.
type role byte

const (
	noRole      role = '-'
	readRole    role = 'r'
	writeRole   role = 'w'
	deleteRole  role = 'd'
	editRole    role = 'E' // a path to read and write
	filterRole  role = 'i' // a glob that picks the files to read
	objectRole  role = 'o' // revision:path, which shows a file's content
	sourceRole  role = 'R' // a path to read, or host:path
	sinkRole    role = 'W' // a path to write, or host:path
	urlRole     role = 'u' // a URL whose scheme may be missing
	remoteRole  role = 'U' // a URL or user@host:path, if it looks like one
	hostRole    role = 'h'
	uploadRole  role = '@' // data in which @name reads a file
	patternRole role = 'p' // the first operand, unless an option in this role or the next replaces it
	patternFile role = 'P'
	scriptRole  role = 'c' // shell text
	keysRole    role = 'k' // shell text, if it parses as such
	codeRole    role = 'e' // text in the program's language
	chdirRole   role = 'C'
)

// A trait is a habit that several programs share.
type trait uint16

const (
	abbreviates trait = 1 << iota // accepts a unique prefix of a long option
	longDash                      // long options take one dash, and short ones do not cluster
	ordered                       // options end at the first operand that has no role
	ownOptions                    // its options are not valid after a subcommand
	keyValues                     // operands such as of=x are options
	bareCluster                   // the first argument is options even without a dash
	recursive                     // always descends into directories
	inShell                       // what it wraps can change the shell itself
	joins                         // joins the operands that it wraps into shell text
	opensShell                    // with nothing to wrap, it runs its input in a shell
	remote                        // what it wraps runs elsewhere, in an unknown directory
	isolates                      // what it wraps runs in a fresh container
	consumes                      // deletes the files that it reads, unless told to keep them
	untrusted                     // its output is downloaded or decoded, so it cannot be read beforehand
	silent                        // prints nothing worth following
)

// An action is what a program does beyond the roles of its arguments.
type action uint8

const (
	_ action = iota

	// Running other commands.
	wraps
	runsShell
	runsSource
	runsTrap
	runsXargs
	runsParallel
	runsFind
	runsFd
	runsCode
	runsGit
	runsUnparsed

	// Changing the shell.
	changesDir
	declares
	readsInput
	unsets
	setsArgs
	shiftsArgs
	definesAlias

	// Touching files.
	copies
	moves
	archives
	downloads
	checksOut
	patches
	appliesDiff

	// Printing what can be worked out.
	echoes
	formats
	concatenates
	tees
	passes
	decodesBase64
	decodesHex
	reverses
	printsDir
	printsTemp
	printsProgram
	printsPath
	printsDate
)

func (p *program) is(t trait) bool { return p.traits&t != 0 }

// arity says whether an option takes a value.
type arity uint8

const (
	noValue arity = iota
	attachedValue
	oneValue
	twoValues
)

type optionSpec struct {
	names   []string
	implies []string
	arity   arity
	role    role
}

// table returns the program's options by name. Only programs that a script uses pay for it.
func (p *program) table() map[string]*optionSpec {
	p.once.Do(func() {
		p.specs = map[string]*optionSpec{}
		for entry := range strings.FieldsSeq(p.options) {
			spec := &optionSpec{role: noRole}
			if i := strings.IndexAny(entry, "=?>"); i >= 0 {
				switch kind, detail := entry[i], entry[i+1:]; {
				case kind == '>':
					spec.implies = strings.Split(detail, ",")
				case detail == "=":
					spec.arity = twoValues
				default:
					if spec.arity = oneValue; kind == '?' {
						spec.arity = attachedValue
					}
					if detail != "" {
						spec.role = role(detail[0])
					}
				}
				entry = entry[:i]
			}
			spec.names = strings.Split(entry, ",")
			for _, name := range spec.names {
				p.specs[name] = spec
			}
		}
	})
	return p.specs
}

// sub returns the subcommand that word names, and its canonical name.
func (p *program) sub(word string) (*program, string) {
	if p.action == runsGit { // its subcommands are also files, whose case may not matter
		word = strings.ToLower(word)
	}
	for i := range p.subs {
		if s := &p.subs[i]; hasWord(s.names, word) {
			canonical, _, _ := strings.Cut(s.names, " ")
			return s, canonical
		}
	}
	return nil, ""
}

// hasWord reports whether word is in a list separated by spaces.
func hasWord(list, word string) bool {
	for from := 0; word != ""; {
		i := strings.Index(list[from:], word)
		if i < 0 {
			break
		}
		start, end := from+i, from+i+len(word)
		if (start == 0 || list[start-1] == ' ') && (end == len(list) || list[end] == ' ') {
			return !strings.Contains(word, " ")
		}
		from = start + 1
	}
	return false
}

// anyProgram stands for those that the tables lack.
var anyProgram program

var programs = sync.OnceValue(func() map[string]*program {
	byName := make(map[string]*program, 448)
	for _, table := range [...][]program{builtins, runners, interpreters, filePrograms, networkPrograms, tools} {
		for i := range table {
			for name := range strings.FieldsSeq(table[i].names) {
				byName[name] = &table[i]
			}
		}
	}
	return byName
})

// gnuNames are what GNU's programs are called beside a system's own.
const gnuNames = "gcat gchgrp gchmod gchown gcp gdd gfind ggrep ghead gln gmv grm gsed gshred gtail gtar gtee gtimeout gtruncate gxargs"

// identify returns the name and entry of the program that word runs. The name is empty if it cannot be known.
func identify(word string) (string, *program) {
	byName := programs()
	if p := byName[word]; p != nil {
		return word, p
	}
	name := word[strings.LastIndexAny(word, `/\`)+1:]
	if hasMarks(name) {
		return "", &anyProgram
	}
	if name == "" && !hasMarks(word) { // a directory, which does not run
		return word, &anyProgram
	}
	// The file systems of macOS and Windows ignore case.
	plain := strings.TrimSuffix(strings.ToLower(name), ".exe")
	plain, _, _ = strings.Cut(plain, "@") // npx rimraf@5
	if hasWord(gnuNames, plain) {
		plain = plain[1:]
	}
	if p := byName[plain]; p != nil {
		return plain, p
	}
	if p := byName[strings.TrimRight(plain, "0123456789.")]; p != nil { // python3.12
		return plain, p
	}
	if family, _, ok := strings.Cut(plain, "."); ok && byName[family+".*"] != nil { // mkfs.ext4
		return plain, byName[family+".*"]
	}
	return name, &anyProgram
}
