package programs

// A Role says what an operand or an option's value is.
type Role string

// The roles that any declaration may use.
const (
	Text    Role = "text"
	Read    Role = "read"
	Write   Role = "write"
	Delete  Role = "delete"
	URL     Role = "url" // its scheme may be missing
	Host    Role = "host"
	Shell   Role = "shell"   // text that a shell runs
	Command Role = "command" // the rest of the line is run
)

// The roles of the built-in table.
const (
	Path        Role = "path"         // a path whose name, size or entries are looked at, but whose content is not read
	Edit        Role = "edit"         // a path to read and write
	FileFilter  Role = "file_filter"  // a glob that picks the files to read
	GitObject   Role = "git_object"   // revision:path, which shows a file's content
	Source      Role = "source"       // a path to read, or host:path
	Destination Role = "destination"  // a path to write, or host:path
	Remote      Role = "remote"       // a URL or user@host:path, if it looks like one
	Image       Role = "image"        // a container image, whose name may start with its registry
	Upload      Role = "upload"       // data in which @name reads a file
	Pattern     Role = "pattern"      // the first operand, unless an option in this role or the next replaces it
	PatternFile Role = "pattern_file" // a file to read that holds the pattern
	Keystrokes  Role = "keystrokes"   // shell text, if it parses as such
	Setting     Role = "setting"      // key=value, where some keys name a command or a host, as with ssh -o
	Code        Role = "code"         // text in the program's language
	Directory   Role = "directory"    // where the program works
	CmdLine     Role = "cmd_line"     // text that Windows' cmd runs
	Volume      Role = "volume"       // a drive such as D:, whose device is written
)

// PolicyRoles are the roles that a policy may use.
var PolicyRoles = []Role{Text, Read, Write, Delete, URL, Host, Shell, Command}

var tableRoles = []Role{Path, Edit, FileFilter, GitObject, Source, Destination, Remote, Image, Upload, Pattern, PatternFile, Keystrokes, Setting, Code, Directory, CmdLine, Volume}

// An Effect is what giving an option changes about a command as a whole.
type Effect string

// The effects that any declaration may use.
const (
	DryRun    Effect = "dry_run"   // it leaves its operands alone
	Recursive Effect = "recursive" // it reaches all that lies below its operands
)

// The effects of the built-in table.
const (
	InPlace       Effect = "in_place"       // it writes the operands that it would read
	KeepsFiles    Effect = "keeps_files"    // it does not delete its operands after all
	DeletesInput  Effect = "deletes_input"  // it deletes the operands that it reads
	OnlyLists     Effect = "only_lists"     // it only prints, and its operands say what, as with git branch --list
	WritesNothing Effect = "writes_nothing" // it only reads the operands that it would write, as with black --check
	Listens       Effect = "listens"        // its host operand is its own address
	LooksUp       Effect = "looks_up"       // it prints where its command is, and does not run it
	EditsFiles    Effect = "edits_files"    // what follows is files to edit, not a command
	UsesShell     Effect = "uses_shell"     // a shell runs its command, or else its input
	SkipsShell    Effect = "skips_shell"    // it runs its command's words as they are, and does not join them
)

// PolicyEffects are the effects that a policy may use.
var PolicyEffects = []Effect{DryRun, Recursive}

var tableEffects = []Effect{InPlace, KeepsFiles, DeletesInput, OnlyLists, WritesNothing, Listens, LooksUp, EditsFiles, UsesShell, SkipsShell}

// A Trait is a habit that several programs share. A value may hold several.
type Trait uint32

// The traits.
const (
	Abbreviations   Trait = 1 << iota // accepts a unique prefix of a long option
	SingleDash                        // long options take one dash, and short ones do not cluster
	OptionsFirst                      // options end at the first operand that has no role; the role command implies it
	OwnOptions                        // its options are not valid after a subcommand
	KeyValues                         // operands such as of=x are options
	BareCluster                       // the first argument is options even without a dash
	NumberOptions                     // an option may be a number, as in head -20
	AlwaysRecursive                   // descends into directories without being told to
	ConsumesInput                     // deletes the files that it reads, unless told to keep them
	RunsInShell                       // its command can change the shell itself
	JoinsCommand                      // joins the words of its command into shell text
	OpensShell                        // without a command, it runs its input in a shell
	RunsRemotely                      // its command runs elsewhere, in an unknown directory
	RunsIsolated                      // its command runs in a fresh container
	RunsInLinux                       // its command has the paths of Linux, and a word with blanks stays one when they are joined
	ForeignOutput                     // its output is downloaded or decoded, so it cannot be read beforehand
	NoOutput                          // prints nothing worth following
	SlashOptions                      // takes options such as /s and /log:file, reads them and its subcommands in any case, and expands wildcards itself
	WritesIfTold                      // leaves its operands alone, unless an option with the effect in_place is given
)

// traitNames are the traits as a declaration writes them, in their order.
var traitNames = []string{
	"abbreviations", "single_dash", "options_first", "own_options", "key_values", "bare_cluster", "number_options",
	"always_recursive", "consumes_input",
	"runs_in_shell", "joins_command", "opens_shell", "runs_remotely", "runs_isolated", "runs_in_linux",
	"foreign_output", "no_output",
	"slash_options", "writes_if_told",
}

// A Language names the language of the code that an interpreter runs.
type Language string

// The languages. Of Other, only calls that run a shell are understood.
const (
	Python     Language = "python"
	JavaScript Language = "javascript"
	Ruby       Language = "ruby"
	Perl       Language = "perl"
	PHP        Language = "php"
	Lua        Language = "lua"
	Awk        Language = "awk"
	Other      Language = "other"
)

var languages = []Language{Python, JavaScript, Ruby, Perl, PHP, Lua, Awk, Other}
