package facts

import (
	"path"
	"slices"
	"strings"

	"github.com/celgate/celgate/internal/facts/shell"
)

// ShowsNoSecrets reports whether this is a read of a .env file by which the call is known
// to give no secret away. Its content stays in files of that kind, or in programs' variables.
func (f *File) ShowsNoSecrets() bool {
	if f.Op != shell.Read || f.reader == nil || !isEnvFile(f.Path) {
		return false
	}
	if f.reader.Is("cp", "Copy-Item", "copy") {
		return f.isCopiedToEnvFiles()
	}
	return f.fileSystem.context.effects.ShowsNoSecrets(f.reader)
}

// isCopiedToEnvFiles reports whether all that the file's command writes is .env files, or the directory for them.
func (f *File) isCopiedToEnvFiles() bool {
	if f.reader.Unknown || f.reader.Flag("symbolic") || f.reader.Flag("link") || f.Recursive {
		return false
	}
	copies := f.fileSystem.context.writtenBy(f.reader)
	for _, written := range copies {
		if !isEnvFile(written) && written != path.Dir(copies[len(copies)-1]) {
			return false
		}
	}
	return len(copies) > 0 && isEnvFile(copies[len(copies)-1])
}

// writtenBy lists the paths that a command writes, in order.
func (c *callContext) writtenBy(command *Command) []string {
	if c.writes == nil {
		c.writes = map[*Command][]string{}
		for _, f := range c.Written() {
			c.writes[f.Command] = append(c.writes[f.Command], f.Path)
		}
	}
	return c.writes[command]
}

// otherFormats are the extensions of files that may hold a secret in a line with no equals sign before it.
var otherFormats = strings.Fields("json jsonc json5 yaml yml toml ini cfg conf properties xml plist hcl edn csv md pem key " +
	"js cjs mjs jsx ts cts mts py rb php lua exs nix sh bash zsh fish nu ps1 bat cmd")

// isEnvFile reports whether a file holds lines of NAME=value, to judge by its name.
func isEnvFile(file string) bool {
	name := strings.ToLower(path.Base(file))
	parts := strings.FieldsFunc(name, func(r rune) bool { return r == '.' || r == '_' || r == '-' })
	if strings.HasPrefix(name, ".env") && parts[0] == "env" { // not .envrc, which is a script
		return !strings.ContainsAny(name, "*?[") && !slices.ContainsFunc(parts, func(part string) bool { return slices.Contains(otherFormats, part) })
	}
	return strings.HasSuffix(name, ".env") || name == ".dev.vars"
}

// replacesFile reports whether a call of a host's tool gives a file's whole content, and not a change to it.
func (r *inputReader) replacesFile(t *Tool) bool {
	switch t.Name {
	case "Write", "write", "write_file", "create", "create_file":
		return r.field("old_string") == nil && r.field("mode") != "append"
	}
	return t.ViewCommand != "" && r.field("command") == "create"
}
