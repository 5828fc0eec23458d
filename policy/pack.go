package policy

import (
	"cmp"
	"embed"
	"errors"
	"io/fs"
	"path"
	"strings"

	"github.com/celgate/celgate/internal/doc"
	"github.com/celgate/celgate/internal/suggest"
)

//go:embed builtin/*.yaml
var packs embed.FS

func (l *loader) pack(name string, at *doc.Node) *unit {
	data, err := packs.ReadFile(name + ".yaml")
	if err != nil || isSuite(name) {
		hint := cmp.Or(packHint(name), "the packs are "+strings.Join(packNames(), ", "))
		return l.refuse(name, at, hint, errors.New("there is no such built-in pack"))
	}
	return l.parse(name, data)
}

func packNames() []string {
	files, _ := fs.Glob(packs, "builtin/*.yaml") // the pattern is valid
	var names []string
	for _, file := range files {
		if !isSuite(file) {
			names = append(names, strings.TrimSuffix(file, ".yaml"))
		}
	}
	return names
}

// packHint suggests the pack that a source which was not found may have meant.
func packHint(source string) string {
	if path.Ext(source) != "" && !strings.Contains(source, "builtin/") {
		return ""
	}
	var bases []string
	for _, name := range packNames() {
		bases = append(bases, path.Base(name))
	}
	if base := suggest.Nearest(strings.TrimSuffix(path.Base(source), ".yaml"), bases); base != "" {
		return `did you mean "builtin/` + base + `"?`
	}
	return ""
}
