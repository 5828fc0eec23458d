// Package facts says what a tool call would do: the commands that it runs, the
// files that it touches and the hosts that it contacts.
package facts

import (
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"mvdan.cc/sh/v3/syntax"
)

// A Call is one use of a tool.
type Call struct {
	Tool               string
	MCP                bool
	Input              any
	Cwd, Project, Home string
}

// Facts holds the facts of one call.
type Facts struct {
	config *Config
	call   Call
}

// Reset makes f describe call.
func (f *Facts) Reset(c *Config, call Call) { f.config, f.call = c, call }

func (f *Facts) field(name string) string {
	input, _ := f.call.Input.(map[string]any)
	text, _ := input[name].(string)
	return text
}

// Commands lists the commands that the call would run.
func (f *Facts) Commands() ([]*Command, error) {
	if f.call.MCP || f.config.Kind(f.call.Tool) != Shell {
		return nil, nil
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(f.field("command")), "")
	if err != nil || f.field("command") == "" {
		return []*Command{{Unknown: true}}, nil
	}
	var list []*Command
	for node := range syntax.Preorder(file) {
		if call, ok := node.(*syntax.CallExpr); ok && len(call.Args) > 0 {
			c := &Command{Name: call.Args[0].Lit(), Cwd: f.call.Cwd, Unknown: call.Args[0].Lit() == ""}
			for _, word := range call.Args[1:] {
				c.Args = append(c.Args, word.Lit())
				c.Unknown = c.Unknown || word.Lit() == ""
				if !strings.HasPrefix(word.Lit(), "-") {
					c.Operands = append(c.Operands, word.Lit())
				}
			}
			list = append(list, c)
		}
	}
	return list, nil
}

// Files lists the paths that the call would touch.
func (f *Facts) Files() ([]*File, error) {
	name := f.field("file_path")
	if name == "" {
		return nil, nil
	}
	if !path.IsAbs(name) {
		name = path.Join(f.call.Project, name)
	}
	if f.config.Kind(f.call.Tool) == Write {
		return []*File{{Path: name, Op: "write"}}, nil
	}
	return []*File{{Path: name, Op: "read"}}, nil
}

// URLs lists the destinations that the call would contact.
func (f *Facts) URLs() ([]*URL, error) {
	if f.field("url") == "" {
		return nil, nil
	}
	u, err := url.Parse(f.field("url"))
	if err != nil {
		return []*URL{{Unknown: true}}, nil
	}
	return []*URL{{Scheme: u.Scheme, Host: u.Hostname(), Path: u.Path}}, nil
}

// A Command is one program run.
type Command struct {
	Name                string
	Args, Operands      []string
	Env                 map[string]string
	Cwd                 string
	Wrappers, PipedFrom []string
	Unknown             bool
}

// Subcommand returns the first operand.
func (c *Command) Subcommand() string {
	if len(c.Operands) == 0 {
		return ""
	}
	return c.Operands[0]
}

// Is reports whether the command starts with words.
func (c *Command) Is(words string) bool {
	w := strings.Fields(words)
	return len(w) > 0 && w[0] == c.Name && len(w)-1 <= len(c.Operands) && slices.Equal(w[1:], c.Operands[:len(w)-1])
}

// Flag reports whether the option is given.
func (c *Command) Flag(name string) bool {
	return slices.Contains(c.Args, "--"+name) || slices.Contains(c.Args, "-"+name)
}

// Value returns the value of an option.
func (c *Command) Value(name string) string {
	for _, arg := range c.Args {
		if value, ok := strings.CutPrefix(arg, "--"+name+"="); ok {
			return value
		}
	}
	return ""
}

// A File is one path touched.
type File struct {
	Path, Op           string
	Recursive, Unknown bool
}

// Within reports whether the file is dir or lies below it.
func (f *File) Within(dir string) bool {
	return !f.Unknown && strings.HasPrefix(f.Path+"/", strings.TrimSuffix(dir, "/")+"/")
}

// Glob reports whether any pattern matches the path.
func (f *File) Glob(patterns ...string) bool {
	return !f.Unknown && slices.ContainsFunc(patterns, func(p string) bool { return doublestar.MatchUnvalidated(p, f.Path) })
}

// CheckGlob reports a malformed pattern.
func CheckGlob(pattern string) error {
	if !doublestar.ValidatePattern(pattern) {
		return fmt.Errorf("malformed glob %q", pattern)
	}
	return nil
}

// A URL is one network destination.
type URL struct {
	Scheme, Host, Path string
	Unknown            bool
}

// Under reports whether the host is one of domains or a subdomain of one.
func (u *URL) Under(domains ...string) bool {
	return slices.ContainsFunc(domains, func(d string) bool { return strings.HasSuffix("."+u.Host, "."+d) })
}
