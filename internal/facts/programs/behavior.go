package programs

// A Behavior names the Go code, in package shell, that follows what a program
// does beyond the roles of its arguments.
type Behavior string

// Behaviors that run other commands, or a program in a language of their own.
const (
	RunsShell      Behavior = "shell"
	RunsPowerShell Behavior = "powershell"
	SourcesFile    Behavior = "source"
	SetsTrap       Behavior = "trap"
	Xargs          Behavior = "xargs"
	Parallel       Behavior = "parallel"
	Find           Behavior = "find"
	Fd             Behavior = "fd"
	Interpreter    Behavior = "interpreter"
	Sed            Behavior = "sed"
	Jq             Behavior = "jq"
	Editor         Behavior = "editor" // vim and its kin, whose commands may leave for a shell
	Git            Behavior = "git"
	Make           Behavior = "make"
	Just           Behavior = "just"
	PackageScript  Behavior = "package_script" // runs scripts of package.json
	Unreadable     Behavior = "unreadable"     // runs text in a language that is not understood
)

// Behaviors that change the shell itself.
const (
	ChangesDirectory Behavior = "change_directory"
	Declares         Behavior = "declare"
	ReadsVariables   Behavior = "read_variables"
	Unsets           Behavior = "unset"
	SetsArguments    Behavior = "set"
	Shifts           Behavior = "shift"
	DefinesAlias     Behavior = "alias"
)

// Behaviors that touch files.
const (
	Copies      Behavior = "copy"
	Moves       Behavior = "move"
	Tar         Behavior = "tar"
	Downloads   Behavior = "download"
	GitCheckout Behavior = "git_checkout"
	ApplyPatch  Behavior = "apply_patch"
	Patch       Behavior = "patch"
)

// Behaviors whose output can be worked out.
const (
	Echo            Behavior = "echo"
	Printf          Behavior = "printf"
	Cat             Behavior = "cat"
	Tee             Behavior = "tee"
	SelectsLines    Behavior = "select_lines"
	Base64          Behavior = "base64"
	Xxd             Behavior = "xxd"
	Rev             Behavior = "rev"
	PrintsDirectory Behavior = "print_directory"
	Mktemp          Behavior = "mktemp"
	Which           Behavior = "which"
	PrintsPath      Behavior = "print_path"
	Date            Behavior = "date"
)

// Behaviors of Windows' own programs.
const (
	Cmd          Behavior = "cmd"
	Forfiles     Behavior = "forfiles"
	DeletesFiles Behavior = "delete_files"
	CopiesFiles  Behavior = "copy_files"
	MovesFiles   Behavior = "move_files"
	Renames      Behavior = "rename"
	MakesLink    Behavior = "make_link"
	Attrib       Behavior = "attrib"
	Robocopy     Behavior = "robocopy"
	Certutil     Behavior = "certutil"
	Bitsadmin    Behavior = "bitsadmin"
	Msiexec      Behavior = "msiexec"
)

var behaviors = []Behavior{
	RunsShell, RunsPowerShell, SourcesFile, SetsTrap, Xargs, Parallel, Find, Fd, Interpreter, Sed, Jq, Editor, Git, Make, Just, PackageScript, Unreadable,
	ChangesDirectory, Declares, ReadsVariables, Unsets, SetsArguments, Shifts, DefinesAlias,
	Copies, Moves, Tar, Downloads, GitCheckout, ApplyPatch, Patch,
	Echo, Printf, Cat, Tee, SelectsLines, Base64, Xxd, Rev, PrintsDirectory, Mktemp, Which, PrintsPath, Date,
	Cmd, Forfiles, DeletesFiles, CopiesFiles, MovesFiles, Renames, MakesLink, Attrib, Robocopy, Certutil, Bitsadmin, Msiexec,
}
