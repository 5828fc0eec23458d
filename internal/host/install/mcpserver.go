package install

import (
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/celgate/celgate/internal/host/settings"
)

// An mcpEntry is one server in a client's settings.
type mcpEntry struct {
	name   string
	value  *hujson.Value
	layout tree // of the file
	depth  int  // of the entry's members
}

// mcpEntries returns the servers of a settings file. found is false if it has no place for any.
func mcpEntries(t *tree) (entries []mcpEntry, found bool) {
	add := func(parent *hujson.Object, name string, depth int) {
		servers := objectIn(parent, name)
		if servers == nil {
			return
		}
		found = true
		for i, m := range servers.Members {
			entries = append(entries, mcpEntry{nameOf(m), &servers.Members[i].Value, *t, depth + 2})
		}
	}
	add(t.root, "mcpServers", 1)
	add(t.root, "servers", 1)
	add(objectIn(t.root, "mcp"), "servers", 2)                     // VS Code's settings.json
	if projects := objectIn(t.root, "projects"); projects != nil { // Claude Code's .claude.json
		for _, m := range projects.Members {
			add(objectIn(projects, nameOf(m)), "mcpServers", 3)
		}
	}
	return entries, found
}

// objectIn returns a member of o that is an object, or nil.
func objectIn(o *hujson.Object, name string) (object *hujson.Object) {
	if o == nil {
		return nil
	}
	if v := member(o, name); v != nil {
		object, _ = v.Value.(*hujson.Object)
	}
	return object
}

func (e mcpEntry) text() string { return hujson.Value{Value: e.value.Value}.String() }

// fields returns the entry's content, or nil if it is not an object.
func (e mcpEntry) fields() map[string]any {
	decoded, _ := decodeValue(*e.value) // the whole file has been decoded
	fields, _ := decoded.(map[string]any)
	return fields
}

// object returns the entry, and a tree that lays out additions to it.
func (e mcpEntry) object() (*hujson.Object, *tree) {
	if !strings.Contains(e.text(), "\n") {
		e.layout.indent = ""
	}
	return e.value.Value.(*hujson.Object), &e.layout
}

// stringsOf returns a list of strings, or nothing, as such.
func stringsOf(value any) (words []string, ok bool) {
	list, ok := value.([]any)
	for _, item := range list {
		word, isText := item.(string)
		words, ok = append(words, word), ok && isText
	}
	return words, ok || value == nil
}

// A proxyLine is the command line of `celgate mcp`.
type proxyLine struct {
	program, name string
	policies      []string
	startsAt      []int // where the words that [proxyLine.start] writes stand among the arguments

	server  []string // the server's command, or else:
	url     string
	headers []string
}

// proxy reads the entry as one that starts celgate's proxy. It returns nil for any other.
func (e mcpEntry) proxy(binary string) *proxyLine {
	fields := e.fields()
	program, _ := fields["command"].(string)
	args, ok := stringsOf(fields["args"])
	if !ok || len(args) == 0 || args[0] != "mcp" || !settings.IsCelgate(program, binary) {
		return nil
	}
	line := &proxyLine{program: program, startsAt: []int{0}}
	if dashes := slices.Index(args, "--"); dashes >= 0 {
		args, line.server = args[:dashes], args[dashes+1:]
	}
	for i := 1; i < len(args); i++ {
		flag, value, joined := strings.Cut(args[i], "=")
		if !slices.Contains([]string{"--name", "--policy", "-p", "--url", "--header"}, flag) || !joined && i+1 == len(args) {
			continue // a person has added it, as with --lock
		}
		places := []int{i}
		if !joined {
			i++
			value, places = args[i], append(places, i)
		}
		switch flag {
		case "--name":
			line.name, line.startsAt = value, append(line.startsAt, places...)
		case "--url":
			line.url = value
		case "--header":
			line.headers = append(line.headers, value)
		default:
			line.policies, line.startsAt = append(line.policies, value), append(line.startsAt, places...)
		}
	}
	return line
}

// start returns the first arguments, which name the server and its policy.
func (l *proxyLine) start() []string {
	args := []string{"mcp", "--name", l.name}
	for _, source := range l.policies {
		args = append(args, "--policy", source)
	}
	return args
}

// obstacle says why the proxy cannot stand before the server, or returns nil.
func (e mcpEntry) obstacle() error {
	fields := e.fields()
	kind, _ := fields["type"].(string)
	command, _ := fields["command"].(string)
	address, _ := fields["url"].(string)
	switch {
	case e.name == "":
		return errors.New("it has no name")
	case kind == "sse":
		return errOldTransport
	case command != "" && address != "":
		return errors.New("it has both a command and a url: remove one")
	case command != "" && (kind == "" || kind == "stdio"):
		return commandObstacle(command, fields)
	case address != "" && slices.Contains([]string{"", "http", "streamable-http", "streamableHttp"}, kind):
		return remoteObstacle(address, kind, fields)
	case kind != "" && command+address != "":
		return fmt.Errorf("the proxy does not speak its type, %q", kind)
	}
	return errors.New("it has neither a command nor a url")
}

var (
	errOldTransport = errors.New("it uses the old HTTP+SSE transport, which the proxy does not speak")
	errMayLogIn     = errors.New(`it has no headers, so it may log in with OAuth, which the proxy cannot do; if it needs no login, give it "headers": {}`)
)

func commandObstacle(command string, fields map[string]any) error {
	if _, ok := stringsOf(fields["args"]); !ok {
		return errors.New("its args are not a list of strings")
	}
	// Some clients split a command at its spaces. The proxy does not.
	if first, _, spaced := strings.Cut(strings.TrimSpace(command), " "); spaced && !isFile(command) && (isFile(first) || !strings.ContainsAny(first, `/\$`)) {
		return errors.New("its command holds arguments: move them to args")
	}
	return nil
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

func remoteObstacle(address, kind string, fields map[string]any) error {
	headers, hasHeaders := fields["headers"].(map[string]any)
	_, hasEnv := fields["env"].(map[string]any)
	parsed, err := url.Parse(address)
	if err != nil { // it may hold the client's variables
		parsed = &url.URL{Path: address}
	}
	for _, value := range headers {
		if _, ok := value.(string); !ok {
			return errors.New("one of its headers is not a string")
		}
	}
	switch {
	case kind == "" && strings.HasSuffix(strings.TrimSuffix(parsed.Path, "/"), "/sse"):
		return errOldTransport
	case fields["oauth"] != nil || fields["auth"] != nil:
		return errors.New("it logs in with OAuth, which the proxy cannot do")
	case fields["headersHelper"] != nil:
		return errors.New("it gets its headers from a helper, which the proxy cannot run")
	case fields["headers"] != nil && !hasHeaders, fields["env"] != nil && !hasEnv, fields["args"] != nil:
		return errors.New("its headers or env are not an object, or it has args beside a url")
	case !hasHeaders && !isLoopback(parsed.Hostname()):
		return errMayLogIn
	}
	return nil
}

func isLoopback(host string) bool {
	address, _ := netip.ParseAddr(host)
	return host == "localhost" || address.IsLoopback()
}
