package policy

import (
	"cmp"
	"crypto/sha256"
	"embed"
	"errors"
	"io"
	"io/fs"
	"path"
	"strings"
	"sync"

	"github.com/celgate/celgate/internal/encoding/configtree"
	"github.com/celgate/celgate/internal/precomputed"
	"github.com/celgate/celgate/internal/text/suggest"
)

//go:embed builtin/*.yaml
var packs embed.FS

func (l *loader) pack(name string, at *configtree.Node) *unit {
	parse := parsedPacks()[name]
	if parse == nil {
		hint := cmp.Or(packHint(name), "the packs are "+strings.Join(packNames(), ", "))
		return l.refuse(name, at, hint, errors.New("there is no such built-in pack"))
	}
	return l.decode(name, name, parse())
}

// parsedPacks restores each pack at most once, or parses it if it was edited since "go generate".
// Documents never change, so loads share them.
var parsedPacks = sync.OnceValue(func() map[string]func() *configtree.Document {
	parsers := map[string]func() *configtree.Document{}
	for _, name := range packNames() {
		parsers[name] = sync.OnceValue(func() *configtree.Document {
			if document := configtree.Restore(precomputed.Packs, name, sumOfPack(name), maxBytes); document != nil {
				return document
			}
			data, _ := packs.ReadFile(name + ".yaml") // it was listed
			return configtree.Parse(name, data, maxBytes)
		})
	}
	return parsers
})

// sumOfPack hashes a pack that was listed, without a copy of the whole.
func sumOfPack(name string) [sha256.Size]byte {
	f, _ := packs.Open(name + ".yaml")
	sum := sha256.New()
	_, _ = io.CopyBuffer(sum, f, make([]byte, 1<<10)) // it is in memory
	return [sha256.Size]byte(sum.Sum(nil))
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
