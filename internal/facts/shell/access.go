package shell

import (
	"net/url"
	"strings"

	"github.com/celgate/celgate/internal/facts/paths"
)

// The operations on a path.
const (
	Read   = "read"
	Write  = "write"
	Delete = "delete"
)

// A Condition is what only the file system can settle about an access.
type Condition uint8

// The conditions.
const (
	Always        Condition = iota
	IfFile                  // it happens only if the path is a file, or a directory that no branch is named after
	IfInDirectory           // it happens only if the path's parent is a directory
	TreeIfNotFile           // it is recursive unless the path is a file
)

// An Access is one use of a path.
type Access struct {
	Path      string // absolute unless it starts with an unknown part, and not cleaned
	Pattern   string // the same as a glob, if it has wildcards; if it is unknown, its known end from a slash on
	Op        string
	Recursive bool
	Unknown   bool
	DotGlob   bool // its wildcards also match a leading dot, as those of Windows do
	Replaces  bool // a write that discards what the file held; see also [Command.ReplacesFiles]
	When      Condition
	Moment
	Command *Command // nil for a redirection
	InputOf *Command // the only command that reads a redirection, if that is certain
	Origin
}

// accessWork pays for keeping an Access, apart from its path.
const accessWork = wordWork * 3 / 2

// A Target is one network destination.
type Target struct {
	URL   string // with a scheme, unless it starts with an unknown part
	Known int    // the length of its known start
	Origin
}

func isStandardDevice(name string) bool {
	device, ok := strings.CutPrefix(name, "/dev/")
	if !ok {
		device, ok = strings.CutPrefix(name, "/proc/self/")
	}
	if descriptor, numbered := strings.CutPrefix(device, "fd/"); numbered {
		return ok && strings.Trim(descriptor, "0123456789") == ""
	}
	return ok && hasWord("null stdin stdout stderr tty", device)
}

// access records that c, or the shell itself, uses the path name as the template says.
func (a *Analyzer) access(c *Command, name string, access Access, sc scope) {
	if name == "" || !a.place.addsFacts() || c != nil && c.pretends || access.Op != Delete && (name == "-" && c != nil || isStandardDevice(name)) {
		return
	}
	if socket, ok := strings.CutPrefix(name, "/dev/"); ok && (strings.HasPrefix(socket, "tcp/") || strings.HasPrefix(socket, "udp/")) {
		a.target(socket[:3] + "://" + strings.Replace(socket[4:], "/", ":", 1))
		return
	}
	if !a.spend(wordWork + len(name)) {
		return
	}
	if c != nil && c.takesSlashOptions() {
		name = markWindowsWildcards(name)
	}
	if name = a.absolute(name); access.Op != Delete && isStandardDevice(name) { // such as NUL
		return
	}
	if access.Moment = a.now(sc); !sc.isolated {
		a.addAccess(c, name, access)
	}
	for _, links := range [...][]link{a.linksAlong(name), sc.mounts} {
		for _, l := range links {
			if !a.spend(1 + len(name)/16) {
				return
			}
			if target, ok := a.follow(l, name, access.Op); ok {
				a.addAccess(c, target, access)
			}
		}
	}
}

func (a *Analyzer) addAccess(c *Command, name string, access Access) {
	if !a.spend(accessWork + len(name)) {
		return
	}
	access.Path, access.Command, access.Origin = name, c, a.place.Origin
	access.DotGlob = a.style == paths.Native || c != nil && c.takesSlashOptions()
	if hasMarks(name) {
		name = numbersAsGlobs(name)
		access.Path = display(name)
		access.Recursive = access.Recursive || strings.Contains(name, anyPath)
		if end := lastHole(name); end > 0 {
			access.Unknown = true
			if _, tail, ok := strings.Cut(name[end:], "/"); ok {
				access.Pattern = globPattern("/" + tail)
			}
		} else {
			access.Pattern = globPattern(name)
		}
	}
	a.out.Accesses = append(a.out.Accesses, access)
}

// numbersAsGlobs turns an unknown number into a pattern: it cannot lead to another directory.
func numbersAsGlobs(name string) string {
	var out strings.Builder
	for {
		before, rest, found := strings.Cut(name, openNumber)
		_, after, closed := strings.Cut(rest, closeName)
		if !found || !closed {
			return out.String() + name
		}
		out.WriteString(before + wildcard + "[0-9]" + anyName)
		name = after
	}
}

func (a *Analyzer) target(url string) {
	if !a.place.addsFacts() {
		return
	}
	shown := display(url)
	t := Target{URL: shown, Known: len(shown), Origin: a.place.Origin}
	for _, open := range [...]string{openVariable, openNumber, openOutput} {
		if before, _, found := strings.Cut(url, open); found {
			t.Known = min(t.Known, len(display(before)))
		}
	}
	a.spend(wordWork + len(url))
	a.out.Targets = append(a.out.Targets, t)
}

// LocalFile returns the path that a file: URL names.
func LocalFile(address string) (string, bool) {
	if len(address) < len("file:/") || !strings.EqualFold(address[:len("file:/")], "file:/") {
		return "", false
	}
	name := strings.TrimPrefix(address[len("file:"):], "//localhost")
	if decoded, err := url.PathUnescape(name); err == nil {
		name = decoded
	}
	return name, true
}

// WithScheme puts scheme before an address that has none.
func WithScheme(address, scheme string) string {
	own, _, ok := strings.Cut(address, ":/")
	if ok && !strings.ContainsAny(own, "/?#@.") || startsWithHole(address) {
		return address
	}
	return scheme + "://" + address
}

// remoteLocation returns the URL that word spells, in full or as [user@]host:path.
func remoteLocation(word string) (string, bool) {
	host, rest, found := strings.Cut(word, ":")
	if !found || len(host) < 2 || strings.Contains(host, "/") {
		return "", false
	}
	if strings.HasPrefix(rest, "//") {
		return word, true
	}
	return "ssh://" + host + "/" + strings.TrimPrefix(rest, "/"), true
}

// namesHost reports whether the first part of host:path is user@host, or ends as a domain does.
// In a package's alias, such as a@npm:b, the part after the @ is a protocol.
func namesHost(word string) bool {
	host, _, _ := strings.Cut(word, ":")
	if _, name, ok := strings.Cut(host, "@"); ok {
		return !hasWord("npm jsr file link workspace portal patch catalog github gitlab bitbucket", name)
	}
	dot := strings.LastIndexByte(host, '.')
	return dot > 0 && dot < len(host)-2 && strings.Trim(host[dot+1:], "abcdefghijklmnopqrstuvwxyz") == ""
}
