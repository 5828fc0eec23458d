//go:build linux

package programs

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

// A help is what a program's help text says of its options.
type help struct {
	named map[string]bool
	value map[string]bool // whether it takes the next argument, where the text shows that
}

var (
	mention    = regexp.MustCompile(`(?:^|[\s\[(|,/'"])--?(\[no-?\])?([\w#?:@](?:[\w.-]*\w)?)`)
	cluster    = regexp.MustCompile(`\[-([0-9A-Za-z]{2,})\]`)
	synopsis   = regexp.MustCompile(`\[-(\w) [a-z\[]`)
	definition = regexp.MustCompile(`^(?: {0,8}|\t)(-.*)`)
	shortFirst = regexp.MustCompile(`^(-\w),? +--`)
	columnGap  = regexp.MustCompile(`  |\t`)

	// One spelling in a definition: its name, a value that must be attached, a value that need not be, and what follows.
	spelt = regexp.MustCompile(`^--?(?:\[no-\])?([\w#?:@][\w.-]*)(?:(\[\S*\]|=(?:true|false):)|(=<.*?>\S*?|=\S*?| <.*?>\S*?| [^\s\[(-]\S*?))?(, ?| or | \| |$)`)
)

func parseHelp(text string) help {
	h := help{named: map[string]bool{}, value: map[string]bool{}}
	for _, m := range mention.FindAllStringSubmatch(text, -1) {
		h.named[m[2]] = true
		if m[1] != "" {
			h.named["no-"+m[2]] = true
		}
	}
	disputed := map[string]bool{}
	show := func(name string, value bool) {
		if before, shown := h.value[name]; shown && before != value {
			disputed[name] = true
		}
		h.named[name], h.value[name] = true, value
	}
	for _, m := range cluster.FindAllStringSubmatch(text, -1) {
		for _, letter := range m[1] {
			show(string(letter), false)
		}
	}
	for _, m := range synopsis.FindAllStringSubmatch(text, -1) {
		show(m[1], true)
	}
	for line := range strings.Lines(text) {
		names, value := parseDefinition(strings.TrimRight(line, " \r\n"))
		for _, name := range names {
			show(name, value)
		}
	}
	for name := range disputed {
		delete(h.value, name)
	}
	return h
}

// parseDefinition reads a line such as "-o, --output=FILE  write to FILE". It returns no names for any
// other line, nor for one whose spellings differ in their value, as in "-c, -C NUM, --context[=NUM]".
func parseDefinition(line string) (names []string, value bool) {
	m := definition.FindStringSubmatch(line)
	if m == nil {
		return nil, false
	}
	rest := columnGap.Split(shortFirst.ReplaceAllString(m[1], "$1, --"), 2)[0]
	optional := false
	for rest != "" {
		if m = spelt.FindStringSubmatch(rest); m == nil || slices.Contains(names, m[1]) {
			return nil, false
		}
		names, rest = append(names, m[1]), rest[len(m[0]):]
		optional, value = optional || m[2] != "", value || m[3] != ""
	}
	if optional && value {
		return nil, false
	}
	return names, value
}

// disagreements returns, by the option's name, where an entry and its help differ.
// An option of a program may be explained only in the help of a subcommand.
func disagreements(p *Program, own help, others []help) map[string]string {
	found := map[string]string{}
	for _, s := range p.spellings {
		listed := p.Options[s.option].Arity >= OneValue
		switch value, shown := own.value[s.name]; {
		case shown && value && !listed:
			found[s.name] = "takes a value in the help, but not in the table"
		case shown && !value && listed:
			found[s.name] = "takes a value in the table, but not in the help"
		case !own.named[s.name] && !slices.ContainsFunc(others, func(h help) bool { return h.named[s.name] }):
			found[s.name] = notInHelp
		}
	}
	return found
}

const notInHelp = "is not in the help"

// offline gives a process no network, where the system allows that. Printing help needs none in any case.
var offline = sync.OnceValue(func() *syscall.SysProcAttr {
	same := func(id int) []syscall.SysProcIDMap {
		return []syscall.SysProcIDMap{{ContainerID: id, HostID: id, Size: 1}}
	}
	for _, attr := range []*syscall.SysProcAttr{
		{Cloneflags: syscall.CLONE_NEWNET},
		{Cloneflags: syscall.CLONE_NEWNET | syscall.CLONE_NEWUSER, UidMappings: same(os.Getuid()), GidMappings: same(os.Getgid())},
	} {
		probe := exec.CommandContext(context.Background(), "true")
		if probe.SysProcAttr = attr; probe.Run() == nil {
			return attr
		}
	}
	return nil
})

// ask runs a command line that prints help, in an empty home directory.
func ask(t *testing.T, line string) string {
	t.Helper()
	words := strings.Fields(line)
	if _, err := exec.LookPath(words[0]); err != nil {
		t.Skipf("%s is not installed", words[0])
	}
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, words[0], words[1:]...)
	cmd.Dir, cmd.SysProcAttr = t.TempDir(), offline()
	cmd.Env = []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + cmd.Dir, "LC_ALL=C", "COLUMNS=200", "NO_COLOR=1",
		"GIT_CEILING_DIRECTORIES=" + filepath.Dir(cmd.Dir),
		"FILTER_BRANCH_SQUELCH_WARNING=1", // else git filter-branch waits before it prints its help
	}
	out, err := cmd.CombinedOutput() // many programs fail after they print their help
	if ctx.Err() != nil || cmd.ProcessState == nil {
		t.Fatalf("%s: %v", line, err)
	}
	return string(out)
}

// checkEntry compares an entry and its subcommands with their help, and returns all the help that it read.
func checkEntry(t *testing.T, path string, p *Program, source helpSource) (read []help) {
	t.Helper()
	text := ask(t, path+" "+cmp.Or(source.flag, "--help"))
	own := parseHelp(text)
	if source.namesOnly {
		clear(own.value)
	}
	if path == p.Name {
		if len(own.named) == 0 || !strings.Contains(text, source.needs) {
			t.Skipf("%s is too old, or is another program of that name: %.100q", path, text)
		}
		for _, line := range source.also {
			read = append(read, parseHelp(ask(t, line)))
		}
	}
	for i := range p.Commands {
		if c := &p.Commands[i]; hasOptions(c) && !slices.Contains(source.without, c.Name) {
			read = append(read, checkEntry(t, path+" "+c.Name, c, source)...)
		}
	}
	for name, fault := range disagreements(p, own, read) {
		excused := slices.Contains(strings.Fields(helpExceptions[path]+" "+tableFaults[path]), name) ||
			fault == notInHelp && (source.partial || name == "help" || name == "h")
		if !excused {
			t.Errorf("%s: the option %s %s", path, name, fault)
		}
	}
	return append(read, own)
}

func hasOptions(p *Program) bool {
	return len(p.Options) > 0 || slices.ContainsFunc(p.Commands, func(c Program) bool { return hasOptions(&c) })
}

func TestOptionsAgreeWithHelp(t *testing.T) {
	if testing.Short() {
		t.Skip("it starts many programs")
	}
	if offline() == nil {
		t.Log("this system allows no network namespace, so the programs run without one")
	}
	var unchecked []string
	for _, e := range Builtin() {
		if e.Name != e.Program.Name || !hasOptions(e.Program) {
			continue
		}
		source, harmless := helpSources[e.Name]
		if !harmless && !slices.Contains(plainHelp, e.Name) {
			unchecked = append(unchecked, e.Name)
			continue
		}
		t.Run(e.Name, func(t *testing.T) {
			t.Parallel()
			checkEntry(t, e.Name, e.Program, source)
		})
	}
	t.Logf("not asked for help: %s", strings.Join(unchecked, " "))
}

func TestWrongEntriesDisagreeWithHelp(t *testing.T) {
	const gnu = "  -k, --kill-after=DURATION\n  -v, --verbose   say more\n      --color[=WHEN]  use colour\n  -o <file>  write there\n"
	const bsd = "usage: ssh [-46T] [-p port] destination\n"
	valued := func(name string) map[string]OptionDeclaration {
		return map[string]OptionDeclaration{name: {Value: Text}}
	}
	for _, c := range []struct {
		help  string
		entry Declaration
		want  string
	}{
		{gnu, Declaration{Flags: []string{"v", "verbose", "color"}, Options: valued("k")}, "map[]"},
		{gnu, Declaration{Flags: []string{"kill"}}, "map[kill:is not in the help]"},
		{gnu, Declaration{Flags: []string{"k"}}, "map[k:takes a value in the help, but not in the table]"},
		{gnu, Declaration{Flags: []string{"o"}}, "map[o:takes a value in the help, but not in the table]"},
		{gnu, Declaration{Options: valued("verbose")}, "map[verbose:takes a value in the table, but not in the help]"},
		{gnu, Declaration{Options: valued("color")}, "map[color:takes a value in the table, but not in the help]"},
		{bsd, Declaration{Flags: []string{"T"}, Options: valued("p")}, "map[]"},
		{bsd, Declaration{Flags: []string{"p"}}, "map[p:takes a value in the help, but not in the table]"},
		{bsd, Declaration{Options: valued("T")}, "map[T:takes a value in the table, but not in the help]"},
	} {
		p, faults := Declare("tool", c.entry)
		if got := fmt.Sprint(disagreements(p, parseHelp(c.help), nil)); got != c.want || faults != nil {
			t.Errorf("%+v: got %s, want %s (faults: %v)", c.entry, got, c.want, faults)
		}
	}
}
